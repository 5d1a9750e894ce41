// The program behind the example recording: it makes up a text, counts its words and sorts them.
// It uses no C library, so that every frame can be named from this one small binary. Made with:
//   gcc -O2 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls -fno-shrink-wrap -fno-ipa-sra \
//       -fno-ipa-cp -static -nostdlib -ffreestanding -ffile-prefix-map="$PWD"=. wordcount.c -o wordcount
//   perf record -e cpu-clock:u -F 2000 -g -o perf.data ./wordcount
enum { TEXT_SIZE = 1 << 20, SLOTS = 1 << 18, ROUNDS = 60 };

struct word {
    const char *start;
    int length, count;
};

static char text[TEXT_SIZE];
static struct word table[SLOTS], sorted[SLOTS], scratch[SLOTS];
static unsigned long state = 1;

// The empty asm keeps a frame in leaf functions, so that their callers show.
#define SEPARATE __attribute__((noinline))
#define KEEP_FRAME __asm__ volatile("" : : "r"(__builtin_frame_address(0)))

static inline unsigned next_random(void) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return state >> 33;
}

static inline char next_letter(void) {
    unsigned random = next_random();
    return random % 5 == 0 ? ' ' : 'a' + random / 5 % 11;
}

SEPARATE static void make_text(void) {
    KEEP_FRAME;
    for (int i = 0; i < TEXT_SIZE - 1; i++)
        text[i] = next_letter();
}

static inline unsigned hash(struct word word) {
    unsigned value = 2166136261u;
    for (int i = 0; i < word.length; i++)
        value = (value ^ word.start[i]) * 16777619u;
    return value;
}

SEPARATE static int compare_letters(struct word a, struct word b) {
    KEEP_FRAME;
    for (int i = 0; i < a.length && i < b.length; i++)
        if (a.start[i] != b.start[i])
            return a.start[i] - b.start[i];
    return a.length - b.length;
}

SEPARATE static void insert(struct word word) {
    unsigned slot = hash(word) % SLOTS;
    while (table[slot].count && compare_letters(table[slot], word))
        slot = (slot + 1) % SLOTS;
    word.count = table[slot].count + 1;
    table[slot] = word;
}

static inline int word_length(const char *start) {
    int length = 0;
    while (start[length] > ' ')
        length++;
    return length;
}

SEPARATE static void count_words(void) {
    for (int at = 0; at < TEXT_SIZE;) {
        int length = word_length(text + at);
        if (length)
            insert((struct word){text + at, length, 0});
        at += length + 1;
    }
}

static inline int comes_first(struct word a, struct word b) {
    return a.count != b.count ? a.count > b.count : compare_letters(a, b) < 0;
}

SEPARATE static void merge(struct word *words, int middle, int count) {
    for (int left = 0, right = middle, out = 0; out < count; out++)
        scratch[out] = right == count || (left < middle && comes_first(words[left], words[right]))
                           ? words[left++]
                           : words[right++];
    for (int i = 0; i < count; i++)
        words[i] = scratch[i];
}

SEPARATE static void sort_words(struct word *words, int count) {
    for (int width = 1; width < count; width *= 2)
        for (int at = 0; at + width < count; at += 2 * width)
            merge(words + at, width, at + 2 * width < count ? 2 * width : count - at);
}

SEPARATE static int take_words(void) {
    KEEP_FRAME;
    int count = 0;
    for (int slot = 0; slot < SLOTS; slot++)
        if (table[slot].count) {
            sorted[count++] = table[slot];
            table[slot].count = 0;
        }
    return count;
}

SEPARATE int main(void) {
    for (int round = 0; round < ROUNDS; round++) {
        make_text();
        count_words();
        sort_words(sorted, take_words());
    }
    return sorted[0].count == 0;
}

__asm__(".globl _start\n.type _start,@function\n_start: xor %ebp,%ebp; call main; mov %eax,%edi; mov $60,%eax; syscall\n"
        ".size _start,.-_start");
