/* The requests that load code. The code of the learner's program comes from the grader's copy of
 * its file, so that patching it in the host's memory changes nothing. */
#include "simulator/loader/bundle.h"
#include "simulator/loader/name.h"
#include "simulator/server/state.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static struct code_object *open_code(const uint8_t *bytes, size_t size) {
    char *problem = NULL;
    struct code_object *object = bundle_open(bytes, size, &problem);
    free(problem);
    return object;
}

static struct code_object *open_from_program(int program, uint64_t offset) {
    struct stat status;
    if (fstat(program, &status) != 0 || offset >= (uint64_t)status.st_size)
        return NULL;
    size_t size = (size_t)status.st_size;
    uint8_t *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, program, 0);
    if (file == MAP_FAILED)
        report_out_of_memory();
    struct code_object *object = open_code(file + offset, size - offset);
    munmap(file, size);
    return object;
}

/* The library has opened the same bytes already, and has reported any fault in them. */
bool serve_load(struct server *server, const struct request *request, struct payload payload,
                struct response *response) {
    uint64_t offset = request->load.program_offset;
    if (request->load.ordinal >= server->options->devices)
        return false;
    struct code_object *object = offset ? open_from_program(server->channels.program, offset)
                                        : open_code(payload.bytes, payload.size);
    if (!object)
        return false;
    if (!offset && request->load.is_library)
        code_object_mark_library(object);
    struct module *module = module_load(server->device, object);
    module_image(module)->ordinal = request->load.ordinal;
    ARRAY_PUSH(server->modules, (struct loaded_module){object, module});
    response->reply.module = server->modules.count;
    response->reply.allocation = allocation_reply_of(module_image(module));
    return true;
}

const struct loaded_module *modules_find(const struct server *server, uint64_t number) {
    return number - 1 < server->modules.count ? &server->modules.items[number - 1] : NULL;
}

bool modules_is_variable(const struct server *server, const struct allocation *image,
                         uint64_t offset, uint64_t size) {
    for (size_t i = 0; i < server->modules.count; i++) {
        const struct loaded_module *loaded = &server->modules.items[i];
        const struct code_symbol *symbol = module_image(loaded->module) == image
                                               ? code_object_symbol_at(loaded->object, offset)
                                               : NULL;
        if (symbol)
            return !symbol->is_function && size <= symbol->size - (offset - symbol->offset);
    }
    return false;
}

bool serve_bind(struct server *server, const struct request *request, struct payload payload,
                struct response *response) {
    (void)response;
    const struct bind_request *bind = &request->bind;
    const struct loaded_module *loaded = modules_find(server, bind->module);
    struct allocation *variable = memory_near(server->device, bind->address);
    if (!loaded || !payload.size || !variable || variable->kind != MEMORY_MANAGED ||
        variable->address != bind->address)
        return false;
    const char *name = (const char *)payload.bytes;
    const struct code_symbol *pointer = code_object_symbol(loaded->object, name);
    struct allocation *image = module_image(loaded->module);
    variable->name = name_of_symbol(name);
    if (pointer && !pointer->is_function && pointer->size == sizeof bind->address &&
        memory_holds(image, image->address + pointer->offset, pointer->size))
        memcpy(memory_overwrite(image, pointer->offset, pointer->size), &bind->address,
               sizeof bind->address);
    return true;
}
