/* Runs the cases of arithmetic_cases.txt, whose results were worked out from the manual. */
#include "tests/simulator/assembler.h"

#include <inttypes.h>
#include <math.h>

#define CASES "tests/simulator/arithmetic_cases.txt"
enum { UNTOUCHED = 0x5a5a5a5a, MOST_CASES = 1024, LINE = 256 };

static struct registers registers;

/* A setting such as v1=2.5f, v[2:3]=-1.0d, s4=0xff, v0@63=7 or vcc=3. */
struct setting {
    char name[16];
    unsigned first, dwords;
    int lane; /* -1 for all */
    uint64_t value;
};

static uint64_t parse_value(const char *text) {
    char *end;
    uint64_t bits = strtoull(text, &end, 0);
    if (!*end)
        return bits;
    char kind = text[strlen(text) - 1];
    double wide = strtod(text, NULL);
    float narrow = (float)wide;
    bits = 0;
    assert_true(kind == 'f' || kind == 'd');
    if (kind == 'f')
        memcpy(&bits, &narrow, sizeof narrow);
    else
        memcpy(&bits, &wide, sizeof wide);
    return bits;
}

static struct setting parse_setting(const char *text) {
    static const struct setting named[] = {
        {"vcc", SGPR_VCC, 2, -1, 0}, {"exec", SGPR_EXEC, 2, -1, 0}, {"m0", SGPR_M0, 1, -1, 0}};
    struct setting setting = {.dwords = strchr(text, '[') ? 2 : 1, .lane = -1};
    size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    snprintf(setting.name, sizeof setting.name, "%.*s", (int)letters, text);
    setting.first = (unsigned)strtoul(text + letters + setting.dwords - 1, NULL, 10);
    for (size_t i = 0; i < COUNT(named); i++)
        if (!strncmp(text, named[i].name, strlen(named[i].name)))
            setting = named[i];
    if (!strcmp(setting.name, "a"))
        setting.first += FIRST_AGPR;
    if (strchr(text, '@'))
        setting.lane = (int)strtol(strchr(text, '@') + 1, NULL, 10);
    assert_non_null(strchr(text, '='));
    setting.value = parse_value(strchr(text, '=') + 1);
    return setting;
}

static uint32_t *place_of(const struct setting *setting, unsigned dword, unsigned lane) {
    if (!strcmp(setting->name, "v") || !strcmp(setting->name, "a"))
        return &registers.vgpr[setting->first + dword][lane];
    return strcmp(setting->name, "mode") ? &registers.sgpr[setting->first + dword]
                                         : &registers.mode;
}

/* Sets it, or with `check` returns whether it holds. */
static bool apply(const struct setting *setting, bool check) {
    if (!strcmp(setting->name, "scc")) {
        registers.scc = check ? registers.scc : setting->value;
        return registers.scc == setting->value;
    }
    EACH_LANE_IN(lane, setting->lane < 0 ? ALL_LANES : 1ULL << setting->lane)
        for (unsigned dword = 0; dword < setting->dwords; dword++) {
            uint32_t *place = place_of(setting, dword, lane);
            uint32_t value = (uint32_t)(setting->value >> 32 * dword);
            *place = check ? *place : value;
            if (*place != value) {
                print_error("lane %" PRIu64 ", dword %u is %#x\n", lane, dword, *place);
                return false;
            }
        }
    return true;
}

static bool apply_all(char *settings, bool check) {
    bool holds = true;
    for (char *word; (word = strsep(&settings, " \n"));)
        if (*word) {
            struct setting setting = parse_setting(word);
            holds &= apply(&setting, check);
        }
    return holds;
}

static void reset(void) {
    memset(&registers, UNTOUCHED & 255, sizeof registers);
    registers.scc = false;
    registers.mode = MODE_USUAL | MODE_DX10_CLAMP | MODE_IEEE;
    registers_set_pair(&registers, SGPR_EXEC, ALL_LANES);
    EACH_LANE(lane)
        registers.vgpr[9][lane] = lane;
}

static bool run_case(const struct assembled *assembled, char *line) {
    struct instruction instruction, indexed;
    instruction_decode(assembled->bytes, assembled->length, &instruction);
    strsep(&line, ";");
    reset();
    apply_all(strsep(&line, ">"), false);
    assert_true(line && strchr(line, '=') && instruction.execute);
    if (instruction.action != ACTION_VECTOR || !(registers.mode & MODE_INDEXED))
        instruction.execute(&registers, &instruction);
    else if (instruction_apply_index(&registers, &instruction, &indexed))
        indexed.execute(&registers, &indexed);
    return apply_all(line, true);
}

static void worked_cases(void **state) {
    (void)state;
    static char lines[MOST_CASES][LINE];
    size_t count = 0;
    FILE *file = fopen(CASES, "r");
    assert_non_null(file);
    struct assembly assembly = assembly_begin();
    while (count < MOST_CASES && fgets(lines[count], LINE, file))
        if (lines[count][0] != ';' && lines[count][0] != '\n')
            fputs(lines[count++], assembly.file);
    fclose(file);
    assert_in_range(count, 1, MOST_CASES - 1);

    assembly_run(&assembly, "cut -d';' -f1 | " LLVM_MC " -show-encoding");
    unsigned wrong = 0;
    for (size_t i = 0; i < count; i++) {
        struct assembled assembled;
        char line[LINE];
        assert_true(assembly_next(&assembly, &assembled));
        if (!run_case(&assembled, memcpy(line, lines[i], LINE)) && ++wrong)
            print_error("wrong: %s", lines[i]);
    }
    assert_int_equal(assembly_end(&assembly), 0);
    assert_int_equal(wrong, 0);
}

struct program {
    struct instruction instructions[16];
    size_t count;
};

static struct program assemble(const char *text) {
    struct program program = {.count = 0};
    struct assembly assembly = assembly_begin();
    fputs(text, assembly.file);
    assembly_run(&assembly, LLVM_MC " -show-encoding");
    for (struct assembled next; assembly_next(&assembly, &next);)
        instruction_decode(next.bytes, next.length, &program.instructions[program.count++]);
    assert_int_equal(assembly_end(&assembly), 0);
    return program;
}

static void run(const struct program *program) {
    for (size_t i = 0; i < program->count; i++)
        program->instructions[i].execute(&registers, &program->instructions[i]);
}

/* Any exponent, the ends of the range most of all, and often a short fraction, which makes ties. */
static uint64_t random_float(uint64_t *seed, unsigned width, unsigned fraction) {
    uint64_t bits = next_random(seed) >> (64 - width), choice = next_random(seed);
    uint64_t exponents = ((1ULL << (width - 1 - fraction)) - 1) << fraction;
    uint64_t low_exponent = (choice >> 8) % (choice & 8 ? 3 : fraction + 4) << fraction;
    if (choice & 1)
        bits &= ~((1ULL << (choice >> 32) % (fraction + 1)) - 1);
    if (choice & 2)
        bits = (bits & ~exponents) | (choice & 4 ? low_exponent : exponents - low_exponent);
    else if (choice & 4)
        bits = (bits & ~exponents) | (((exponents >> 1 & exponents) + low_exponent));
    return bits;
}

#define LANE_AS(type, reg, lane)                                      \
    ((union {                                                         \
         uint32_t dwords[2];                                          \
         type value;                                                  \
     }){{registers.vgpr[reg][lane], registers.vgpr[(reg) + 1][lane]}} \
         .value)

static void expect_same(double actual, double expected, double first, double second) {
    if (isnan(expected) ? !isnan(actual)
                        : actual != expected || !signbit(actual) != !signbit(expected))
        fail_msg("%a and %a gave %a, not %a", first, second, actual, expected);
}

/* Fills v[0:1] and v[2:3], and runs the program. */
static void run_on_random(const struct program *program, uint64_t *seed, bool doubles) {
    for (unsigned reg = 0; reg < 4; reg += 2)
        EACH_LANE(lane) {
            uint64_t bits = doubles ? random_float(seed, 64, 52) : random_float(seed, 32, 23);
            registers.vgpr[reg][lane] = (uint32_t)bits;
            registers.vgpr[reg + 1][lane] = (uint32_t)(bits >> 32);
        }
    run(program);
}

static void division_of_floats_is_exact(void **state) {
    (void)state;
    struct program program = assemble("v_div_scale_f32 v4, s[0:1], v2, v2, v0\n"
                                      "v_div_scale_f32 v5, vcc, v0, v2, v0\n"
                                      "v_rcp_f32 v6, v4\n"
                                      "v_fma_f32 v7, -v4, v6, 1.0\n"
                                      "v_fmac_f32 v6, v7, v6\n"
                                      "v_mul_f32 v7, v5, v6\n"
                                      "v_fma_f32 v8, -v4, v7, v5\n"
                                      "v_fmac_f32 v7, v8, v6\n"
                                      "v_fma_f32 v8, -v4, v7, v5\n"
                                      "v_div_fmas_f32 v8, v8, v6, v7\n"
                                      "v_div_fixup_f32 v8, v8, v2, v0\n");
    reset();
    for (uint64_t seed = 1, round = 0; round < 20000; round++) {
        run_on_random(&program, &seed, false);
        EACH_LANE(lane) {
            float above = LANE_AS(float, 0, lane), below = LANE_AS(float, 2, lane);
            expect_same(LANE_AS(float, 8, lane), above / below, above, below);
        }
    }
}

static void division_of_doubles_is_exact(void **state) {
    (void)state;
    struct program program = assemble("v_div_scale_f64 v[4:5], s[0:1], v[2:3], v[2:3], v[0:1]\n"
                                      "v_div_scale_f64 v[12:13], vcc, v[0:1], v[2:3], v[0:1]\n"
                                      "v_rcp_f64 v[6:7], v[4:5]\n"
                                      "v_fma_f64 v[8:9], -v[4:5], v[6:7], 1.0\n"
                                      "v_fmac_f64 v[6:7], v[6:7], v[8:9]\n"
                                      "v_fma_f64 v[8:9], -v[4:5], v[6:7], 1.0\n"
                                      "v_fmac_f64 v[6:7], v[6:7], v[8:9]\n"
                                      "v_mul_f64 v[10:11], v[12:13], v[6:7]\n"
                                      "v_fma_f64 v[8:9], -v[4:5], v[10:11], v[12:13]\n"
                                      "v_div_fmas_f64 v[8:9], v[8:9], v[6:7], v[10:11]\n"
                                      "v_div_fixup_f64 v[8:9], v[8:9], v[2:3], v[0:1]\n");
    reset();
    for (uint64_t seed = 1, round = 0; round < 20000; round++) {
        run_on_random(&program, &seed, true);
        EACH_LANE(lane) {
            double above = LANE_AS(double, 0, lane), below = LANE_AS(double, 2, lane);
            expect_same(LANE_AS(double, 8, lane), above / below, above, below);
        }
    }
}

static void exponents_are_libms(void **state) {
    (void)state;
    struct program program = assemble("v_ashrrev_i32 v4, 19, v2\n"
                                      "v_ldexp_f64 v[6:7], v[0:1], v4\n"
                                      "v_frexp_mant_f64 v[8:9], v[0:1]\n"
                                      "v_frexp_exp_i32_f64 v10, v[0:1]\n");
    reset();
    for (uint64_t seed = 1, round = 0; round < 5000; round++) {
        run_on_random(&program, &seed, true);
        EACH_LANE(lane) {
            double value = LANE_AS(double, 0, lane);
            int by = LANE_AS(int, 4, lane), exponent = 0;
            expect_same(LANE_AS(double, 6, lane), ldexp(value, by), value, by);
            expect_same(LANE_AS(double, 8, lane), frexp(value, &exponent), value, 0);
            assert_int_equal(LANE_AS(int, 10, lane), isfinite(value) ? exponent : 0);
        }
    }
}

static double half_value(uint32_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    size = exponent < 31 ? size : fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static double nearest_half(double value) {
    int exponent = value == 0 || !isfinite(value) ? 0 : (int)fmax(ilogb(value), -14);
    double rounded = ldexp(rint(ldexp(value, 10 - exponent)), exponent - 10);
    return fabs(rounded) > 65504 ? copysign(INFINITY, value) : rounded;
}

static void halves_round_once(void **state) {
    (void)state;
    struct program program = assemble("v_cvt_f32_f16 v4, v0\n"
                                      "v_cvt_f16_f32 v5, v3\n"
                                      "v_fma_f16 v6, v0, v1, v2\n");
    reset();
    for (uint64_t seed = 1, round = 0; round < 8 * 65536 / LANES; round++) {
        EACH_LANE(lane) {
            registers.vgpr[0][lane] = (uint32_t)round * LANES + lane;
            registers.vgpr[1][lane] = (uint32_t)random_float(&seed, 16, 10);
            registers.vgpr[2][lane] = (uint32_t)random_float(&seed, 16, 10);
            registers.vgpr[3][lane] = (uint32_t)random_float(&seed, 32, 23) - (20U << 23);
        }
        run(&program);
        EACH_LANE(lane) {
            double a = half_value(registers.vgpr[0][lane]), b = half_value(registers.vgpr[1][lane]);
            double sum = a * b + half_value(registers.vgpr[2][lane]),
                   wide = LANE_AS(float, 3, lane);
            expect_same(LANE_AS(float, 4, lane), a, a, 0);
            expect_same(half_value(registers.vgpr[5][lane]), nearest_half(wide), wide, 0);
            expect_same(half_value(registers.vgpr[6][lane]), nearest_half(sum), a, b);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_cases),
        cmocka_unit_test(division_of_floats_is_exact),
        cmocka_unit_test(division_of_doubles_is_exact),
        cmocka_unit_test(exponents_are_libms),
        cmocka_unit_test(halves_round_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
