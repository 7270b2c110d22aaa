/* The main() of a driver of calls. It reads a request, and prints values as languages/values.py
 * reads them. A program may define a wrong strlen() or strcmp() of its own, so none is used. */
#include "runtime.h"

#include "answer.h"

#include <stdio.h>
#include <stdlib.h>

/* Each pointer that is followed takes some of the stack, which has room for this many. */
enum { MAX_DEPTH = 20000, BUCKETS = 1021 };

long grader_length = -1;
static int unread = ' ', needs_comma, depth;
static struct grader_visit *visits[BUCKETS];

static int take(void)
{
    int taken = unread;
    unread = unread == '\n' || unread == EOF ? unread : getchar();
    return taken;
}

static const char *word(void)
{
    static char letters[64];
    size_t used = 0;
    for (take(); unread > ' ' && used < sizeof letters - 1;)
        letters[used++] = take();
    letters[used] = 0;
    return letters;
}

/* Shows a block to recording.c, and returns it. */
void *grader_watched(void *start, size_t size);

long long grader_whole(void) { return strtoll(word(), NULL, 10); }
double grader_real(void) { return strtod(word(), NULL); }

static int hex_digit(void) { return unread > '9' ? take() - 'a' + 10 : take() - '0'; }

char *grader_text(void)
{
    size_t used = 0;
    char *text = malloc(1);
    for (take(), take(); unread > ' '; text = realloc(text, ++used + 1)) {
        text[used] = hex_digit() << 4;
        text[used] |= hex_digit();
    }
    text[used] = 0;
    return grader_watched(text, used + 1);
}

/* `type` is that of its values: the first letter of a type's name, after a [ for each inner list. */
void *grader_list(const char *type)
{
    long length = grader_whole();
    size_t size = length * (*type == 'i' ? sizeof(int) : 8);
    char *list = malloc(size);
    for (long at = 0; at < length; at++)
        if (*type == 'i')
            ((int *)list)[at] = grader_whole();
        else if (*type == 'l')
            ((long long *)list)[at] = grader_whole();
        else if (*type == 'r')
            ((double *)list)[at] = grader_real();
        else
            ((void **)list)[at] = *type == '[' ? grader_list(type + 1) : grader_text();
    grader_length = length;
    return grader_watched(list, size);
}

void grader_mark(const char *event)
{
    fprintf(stdout, "\x1e\x1fgrader %s\n", event);
    fflush(stdout);
    needs_comma = 0;
}

/* The text ends at a 0, or after -length bytes if that comes first; or has exactly `length`. */
void grader_open(const char *kind, const char *text, long length)
{
    fprintf(stdout, "%s[\"%s\",\"", needs_comma ? "," : "", kind);
    for (long at = 0; length > 0 ? at < length : (!length || at < -length) && text[at]; at++) {
        unsigned char one = text[at];
        fprintf(stdout, one < ' ' || one == '"' || one == '\\' ? "\\u%04x" : "%c", one);
    }
    fputs("\",[", stdout);
    needs_comma = 0;
}

void grader_close(void)
{
    fputs("]]", stdout);
    needs_comma = 1;
}

static void put_atom(const char *kind, const char *text, long length)
{
    grader_open(kind, text, length);
    grader_close();
}

void grader_put_whole(long long number, int is_unsigned)
{
    char text[32];
    snprintf(text, sizeof text, is_unsigned ? "%llu" : "%lld", number);
    put_atom("whole", text, 0);
}

void grader_put_real(double number, int is_single)
{
    char text[40];
    snprintf(text, sizeof text, "%.17g", number);
    put_atom(is_single ? "single" : "real", text, 0);
}

int grader_follow(struct grader_visit *visit, const void *to, unsigned long bytes)
{
    struct grader_visit **bucket = &visits[(unsigned long)to % BUCKETS];
    for (const struct grader_visit *one = *bucket; one; one = one->grader_next)
        if (one->grader_to == to && one->grader_bytes == bytes) {
            char back[16];
            snprintf(back, sizeof back, "%d", depth - one->grader_depth);
            put_atom("cycle", back, 0);
            return 0;
        }
    if (depth == MAX_DEPTH) {
        put_atom("unread", "a chain of over 20,000 pointers", 0);
        return 0;
    }
    *visit = (struct grader_visit){to, bytes, depth++, *bucket};
    *bucket = visit;
    return 1;
}

void grader_unfollow(const struct grader_visit *visit)
{
    visits[(unsigned long)visit->grader_to % BUCKETS] = visit->grader_next;
    depth--;
}

void grader_bit_field(const char *name, long long number)
{
    grader_open("field", name, 0);
    grader_put_whole(number, 0);
    grader_close();
}

void grader_unread_field(void)
{
    grader_open("field", "...", 0);
    put_atom("unread", "a member of another kind", 0);
    grader_close();
}

static void put(const struct grader_level *level, const void *at, long length);

static void put_list(const struct grader_level *inner, const char *first, long length)
{
    grader_open("list", "", 0);
    for (long at = 0; at < length; at++)
        put(inner, first + at * inner->grader_bytes, -1);
    grader_close();
}

static void put_pointer(const struct grader_level *inner, const void *to, long length)
{
    struct grader_visit visit;
    if (inner->grader_kind == 'c' && to)
        put_atom("text", to, 0);
    else if (length == 0 || (length > 0 && to && inner->grader_kind != 'v' && inner->grader_kind < GRADER_FIRST_STRUCT))
        put_list(inner, to, length);
    else if (!to)
        put_atom("null", "", 0);
    else if (inner->grader_kind < GRADER_FIRST_STRUCT)
        put_atom("unread", "a pointer", 0);
    else if (grader_follow(&visit, to, inner->grader_bytes)) {
        put(inner, to, -1);
        grader_unfollow(&visit);
    }
}

static long long whole_at(const void *at, unsigned long bytes, int is_unsigned)
{
    long long number = bytes == 1 ? *(const signed char *)at : bytes == 2 ? *(const short *)at
                     : bytes == 4 ? *(const int *)at : *(const long long *)at;
    return is_unsigned && bytes < 8 ? number & ((1LL << 8 * bytes) - 1) : number;
}

static void put(const struct grader_level *level, const void *at, long length)
{
    unsigned long bytes = level->grader_bytes;
    int kind = level->grader_kind;
    if (kind >= GRADER_FIRST_STRUCT) {
        grader_open("object", "", 0);
        grader_structs[kind - GRADER_FIRST_STRUCT](at);
        grader_close();
    } else if (kind == 'a' && level[1].grader_kind == 'c')
        put_atom("text", bytes ? at : "", -(long)bytes);
    else if (kind == 'a')
        put_list(level + 1, at, bytes / level[1].grader_bytes);
    else if (kind == 'p')
        put_pointer(level + 1, *(void *const *)at, length);
    else if (kind == 'i' || kind == 'u')
        grader_put_whole(whole_at(at, bytes, kind == 'u'), kind == 'u');
    else if (kind == 'r')
        grader_put_real(bytes == 4 ? *(const float *)at : bytes == 8 ? *(const double *)at : *(const long double *)at, bytes == 4);
    else if (kind == 'b')
        put_atom("truth", *(const char *)at ? "1" : "0", 0);
    else if (kind == 'c' && *(const signed char *)at < 0)
        grader_put_whole(*(const signed char *)at, 0);
    else if (kind == 'c')
        put_atom("character", at, 1);
    else
        put_atom(kind == 'v' ? "nothing" : "unread", kind == 'v' ? "" : "a value of another type", 0);
}

void grader_field(const char *name, const struct grader_level *levels, const void *at)
{
    grader_open("field", name, 0);
    put(levels, at, -1);
    grader_close();
}

/* The driver's copy of an array is a pointer to it. */
void grader_returned(const struct grader_level *levels, const void *copy)
{
    grader_mark("returns");
    put(levels, levels->grader_kind == 'a' ? *(void *const *)copy : copy, grader_length);
}

void grader_misses(const char *name)
{
    grader_mark("misses");
    fputs(name, stdout);
    exit(0);
}

int main(void)
{
    unread = getchar();
    long index = 0;
    while (unread > ' ')
        index = 10 * index + take() - '0';
    grader_calls[index]();
    fputs("\n", stdout);
    return 0;
}
