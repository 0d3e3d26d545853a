/* Writes a random HIP program that runs the same functions on the host and on the device, and
 * compares their results. generated.hpp holds what does not vary.
 *   generate SEED FUNCTIONS */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ANY(array) array[below(COUNT(array))]

enum { INTEGER_TYPES = 8, SCALAR_TYPES = 11, VARIABLES = 3, HELPERS = 3 };

static const char *const types[] = {"i8",  "u8",  "i16", "u16", "i32", "u32",
                                    "i64", "u64", "f16", "f32", "f64"};

/* In a pattern, @ is an expression of its type and ? one of any type. ! is a condition, T the type,
 * K a constant, N a small number, and $ a variable of the type. */
static const char *const integer_patterns[] = {
    "@ + @",
    "@ - @",
    "@ * @",
    "@ * @ + @",
    "@ & @",
    "@ | @",
    "@ ^ @",
    "~@",
    "-@",
    "@ + @ + @",
    "(@ & @) | (@ & ~$)",
    "quotient<T>(@, @)",
    "modulo<T>(@, @)",
    "quotient<T>(@, K)",
    "modulo<T>(@, K)",
    "left<T>(@, @)",
    "right<T>(@, @)",
    "left<T>(@, N) + @",
    "right<T>(@, N) & 63",
    "left<T>(@, N) | @",
    "rotate<T>(@, @)",
    "lesser<T>(@, @)",
    "greater<T>(@, @)",
    "lesser<T>(greater<T>(@, 3), 100)",
    "lesser<T>(lesser<T>(@, @), @)",
    "magnitude<T>(@)",
    "add_saturated<T>(@, @)",
    "subtract_saturated<T>(@, @)",
    "high_product<T>(@, @)",
    "(@ & 0xffffff) * (@ & 0xfff)",
    "__builtin_popcountll(@)",
    "leading_zeros<T>(@)",
    "trailing_zeros<T>(@)",
    "__builtin_bitreverse32(@)",
    "__builtin_bswap32(@)",
    "__builtin_bswap64(@)",
    "overflows<T>(@, @)",
    "! ? @ : @",
    "!",
    "convert<T>(?)",
    "convert<T>(?)",
    "convert<T>(?)",
    "pairwise<T>(@, @, @, @)",
};

static const char *const float_patterns[] = {
    "@ + @",
    "@ - @",
    "@ * @",
    "@ / @",
    "-@",
    "T(@ * @) + @",
    "fused(@, @, @)",
    "fused(-@, @, K)",
    "absolute(@) * @",
    "-absolute(@)",
    "least(@, @)",
    "most(@, @)",
    "least(most(@, T(0)), T(1))",
    "down(@)",
    "up(@)",
    "nearest(@)",
    "whole(@)",
    "root(@)",
    "with_sign(@, @)",
    "! ? @ : @",
    "convert<T>(?)",
    "convert<T>(?)",
    "convert<T>(?)",
    "pairwise<T>(@, @, @, @)",
};

static const char *const condition_patterns[] = {
    "@ < @",      "@ <= @",     "@ > @",      "@ >= K",     "@ == @",      "@ != @",
    "not(@ < @)", "(!) && (!)", "(!) || (!)", "(!) != (!)", "hash(?) & 4",
};

static uint64_t seed;
static bool may_call;

static uint64_t next_random(void) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return seed ^ seed >> 32;
}

static unsigned below(unsigned limit) {
    return (unsigned)(next_random() % limit);
}

static void write_constant(unsigned type) {
    static const char *const floats[] = {"0.0", "0.5", "-1.0", "2.0", "-4.0", "0.1", "3e4", "1e-6"};
    if (type >= INTEGER_TYPES)
        printf("%s(%s)", types[type], ANY(floats));
    else if (below(2))
        printf("%s(%d)", types[type], (int)below(100) - 20);
    else
        printf("%s(%lluULL)", types[type], (unsigned long long)(next_random() >> below(64)));
}

static void write_variable(unsigned type) {
    printf("%s_%u", types[type], below(VARIABLES));
}

static void write_expression(unsigned type, unsigned depth);
static void write_block(unsigned depth, unsigned statements);

/* A mark that stands between spaces, or before =, is C++'s own. */
static bool is_operator(const char *at) {
    return at[1] == '=' || (*at == '?' && at[1] == ' ');
}

static void write_pattern(const char *pattern, unsigned type, unsigned depth) {
    for (const char *at = pattern; *at; at++)
        switch (is_operator(at) ? 0 : *at) {
        case '@': write_expression(type, depth); break;
        case '?': write_expression(below(SCALAR_TYPES), depth); break;
        case 'T': fputs(types[type], stdout); break;
        case 'K': write_constant(type); break;
        case 'N': printf("%u", below(40)); break;
        case '$': write_variable(type); break;
        case '#': write_block(depth, 1 + below(3)); break;
        case '!':
            putchar('(');
            write_pattern(condition_patterns[below(depth ? COUNT(condition_patterns) : 7)],
                          below(SCALAR_TYPES), depth ? depth - 1 : 0);
            putchar(')');
            break;
        default: putchar(*at); break;
        }
}

static void write_expression(unsigned type, unsigned depth) {
    if (depth == 0 || below(6) == 0) {
        (below(6) ? write_variable : write_constant)(type);
        return;
    }
    printf("%s(", types[type]);
    write_pattern(type < INTEGER_TYPES ? ANY(integer_patterns) : ANY(float_patterns), type,
                  depth - 1);
    putchar(')');
}

/* Here # stands for a whole block. */
static void write_statement(unsigned depth) {
    static const char *const simple[] = {
        "$ = @;",
        "$ = @;",
        "$ = @;",
        "$ = @;",
        "sum = sum * 31 + hash(@);",
        "words[hash(?) % 8] = hash(?);",
        "$ = convert<T>(words[hash(?) % 8]);",
        "bytes[hash(?) % 21] ^= hash(?);",
        "$ = convert<T>(bytes[hash(?) % 21]);",
        "record = changed(record, hash(?));",
        "record.small = convert<i16>(?);",
        "$ = convert<T>(record.real);",
        "sum += recurse(hash(?) % 5, hash(?));",
    };
    static const char *const compound[] = {
        "if (!) #",
        "if (!) # else #",
        "for (u32 n = hash(?) % 4; n; n--) #",
        "for (u32 n = 0; n < 3; n++) if (!) break; else if (!) continue; else #",
        "switch (hash(?) % 7) { case 0: # break; case 1: # case 5: # break; default: # }",
        "if (!) if (hash(?) % 8 == 0) return sum;",
    };
    unsigned type = below(SCALAR_TYPES);
    if (depth && below(4) == 0) {
        write_pattern(ANY(compound), type, depth - 1);
    } else if (may_call && below(24) == 0) {
        printf("sum ^= helper_%u(uniform, varying, sum);", below(HELPERS));
    } else {
        write_pattern(ANY(simple), type, 1 + below(3));
    }
    putchar('\n');
}

static void write_block(unsigned depth, unsigned statements) {
    puts("{");
    while (statements--)
        write_statement(depth);
    puts("}");
}

/* Values that all lanes share go to scalar instructions, so functions differ in how many they have.
 */
static void write_function(const char *name, unsigned number, unsigned statements) {
    unsigned uniform_thirds = below(4);
    printf("%s u64 %s_%u(const u64 *uniform, const u64 *varying, u64 sum) {\nLOCAL_MEMORY\n",
           may_call ? "INLINED" : "CALLED", name, number);
    for (unsigned i = 0; i < SCALAR_TYPES * VARIABLES; i++)
        printf("%s %s_%u = input<%s>(%s[%u]);\n", types[i / VARIABLES], types[i / VARIABLES],
               i % VARIABLES, types[i / VARIABLES],
               below(3) < uniform_thirds ? "uniform" : "varying", i);
    write_block(2, statements);
    for (unsigned i = 0; i < SCALAR_TYPES * VARIABLES; i++)
        printf("sum = sum * 31 + hash(%s_%u);\n", types[i / VARIABLES], i % VARIABLES);
    puts("return sum + hash_memory(words, bytes, record);\n}");
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: generate SEED FUNCTIONS\n", stderr);
        return 2;
    }
    seed = strtoull(arguments[1], NULL, 10);
    unsigned functions = (unsigned)strtoul(arguments[2], NULL, 10);
    puts("#include \"generated.hpp\"");
    for (unsigned i = 0; i < HELPERS; i++)
        write_function("helper", i, 6);
    may_call = true;
    for (unsigned i = 0; i < functions; i++) {
        write_function("function", i, 24);
        printf("COMPARED(function_%u)\n", i);
    }
    return 0;
}
