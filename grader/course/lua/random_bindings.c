/* Seeded random numbers that are the same on every machine and in every release: SplitMix64. */
#include "grader/course/lua/bindings.h"

#include <math.h>

#define RANDOM_TYPE "random"

/* A readable one draws from about this many values. */
enum { READABLE_VALUES = 8 };

struct random {
    uint64_t state;
    bool readable;
};

static uint64_t next_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* random(seed, name, readable): each name draws other numbers from one seed. */
static int random_make(lua_State *lua) {
    uint64_t seed = (uint64_t)luaL_checkinteger(lua, 1);
    for (const char *name = luaL_checkstring(lua, 2); *name; name++)
        seed = next_bits(&seed) ^ (unsigned char)*name;
    struct random random = {seed, lua_toboolean(lua, 3)};
    *(struct random *)lua_newuserdatauv(lua, sizeof random, 0) = random;
    luaL_setmetatable(lua, RANDOM_TYPE);
    return 1;
}

static void fill_integers(lua_State *lua, struct random *random, struct typed_array *array) {
    uint64_t *state = &random->state;
    lua_Integer least = luaL_checkinteger(lua, 4), most = luaL_checkinteger(lua, 5);
    if (least > most)
        luaL_error(lua, "there is no integer from %I to %I", least, most);
    if (random->readable && least <= 1 && most > READABLE_VALUES)
        least = least < 0 ? -READABLE_VALUES : least, most = READABLE_VALUES;
    uint64_t span = (uint64_t)most - (uint64_t)least + 1;
    for (size_t i = 0; i < array->count; i++) {
        uint64_t value = (uint64_t)least + (span ? next_bits(state) % span : next_bits(state));
        bindings_store_integer(lua, array, i, (lua_Integer)value);
    }
}

/* The nearest multiple of a power of two, in the range, and not 0 if that can be helped. */
static double rounded(double value, double least, double most) {
    double step = exp2(floor(log2((most - least) / READABLE_VALUES))),
           near = round(value / step) * step;
    near = near == 0 ? step : near;
    near += near < least ? step : near > most ? -step : 0;
    return most > least ? near : value;
}

/* random:array(type, count, least, most) */
static int random_array(lua_State *lua) {
    struct random *random = luaL_checkudata(lua, 1, RANDOM_TYPE);
    lua_settop(lua, 5);
    struct typed_array *array =
        bindings_push_array(lua, bindings_check_type(lua, 2), luaL_checkinteger(lua, 3));
    if (!element_is_real(array->type)) {
        fill_integers(lua, random, array);
        return 1;
    }
    double least = luaL_optnumber(lua, 4, -1), most = luaL_optnumber(lua, 5, 1);
    for (size_t i = 0; i < array->count; i++) {
        double value =
            least + (most - least) * ((double)(next_bits(&random->state) >> 11) * 0x1p-53);
        typed_array_set_real(array, i, random->readable ? rounded(value, least, most) : value);
    }
    return 1;
}

void bindings_open_random(lua_State *lua) {
    static const luaL_Reg methods[] = {{"array", random_array}, {NULL, NULL}};

    lua_pushcfunction(lua, random_make);
    lua_setfield(lua, -2, "random");
    luaL_newmetatable(lua, RANDOM_TYPE);
    luaL_newlib(lua, methods);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -4, "random_methods");
    lua_setfield(lua, -2, "__index");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
}
