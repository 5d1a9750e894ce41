package dev.footfall.internal.perfdata.script;

/**
 * The words at the start of a line, each with its place and what it looks like. An index that is
 * out of range gives a word that looks like nothing.
 */
final class LineWords {
  /** What ended the words. */
  enum Stop {
    LINE_END,
    BRANCH,
    RECORD
  }

  /** Words beyond these belong to a symbol or to a tracepoint's text, and are not kept. */
  private static final int MOST = 96;

  private final TextWindow text;
  private final int[] starts = new int[MOST];
  private final int[] ends = new int[MOST];
  private final long[] hexValues = new long[MOST];
  private final boolean[] areHex = new boolean[MOST];
  private int lineStart;

  int count;

  /** The end of the last word that comes before the fields that perf prints after a frame. */
  int frameEnd;

  LineWords(TextWindow text) {
    this.text = text;
  }

  /** Leaves the text at the line's end, at its first branch, or after {@code PERF_RECORD_}. */
  Stop read() {
    lineStart = frameEnd = text.position;
    count = 0;
    boolean pastFrame = false;
    while (true) {
      text.skipSpace();
      if (text.atLineEnd()) {
        return Stop.LINE_END;
      }
      int start = text.position;
      int first = text.peek();
      if (first == 'P' && text.skip(ScriptSyntax.RECORD)) {
        return Stop.RECORD;
      }
      pastFrame = pastFrame || ((first == 'i' || first == 'A') && atRegistersOrInstruction());
      boolean prefixed = first == '0' && text.skip("0x");
      long value = text.hex();
      if (prefixed && (text.peek() == '/' || text.peek() == '(')) {
        text.position = start;
        return Stop.BRANCH;
      }
      boolean isHex = text.position > start && text.atWordEnd();
      text.skipWord();
      if (!pastFrame) {
        frameEnd = text.position;
        keep(start, isHex, value);
      }
    }
  }

  private boolean atRegistersOrInstruction() {
    int start = text.position;
    boolean found = text.skip("ilen: ") || text.skip("insn: ") || text.skip("ABI:");
    text.position = start;
    return found;
  }

  private void keep(int start, boolean isHex, long value) {
    if (count < MOST) {
      starts[count] = start;
      ends[count] = text.position;
      areHex[count] = isHex;
      hexValues[count++] = value;
    }
  }

  int start(int word) {
    return starts[word];
  }

  int end(int word) {
    return ends[word];
  }

  int length(int word) {
    return ends[word] - starts[word];
  }

  /** How many bytes of the line there are up to the word's end. */
  int column(int word) {
    return ends[word] - lineStart;
  }

  /** The word's length with its padding, less the one space that parts it from the word before. */
  int width(int word) {
    return word == 0 ? column(0) : ends[word] - ends[word - 1] - 1;
  }

  boolean isPaddedOnRight(int word, int width) {
    int at = ends[word];
    while (text.byteAt(at) == ' ') {
      at++;
    }
    return at - starts[word] >= width;
  }

  boolean isIndented() {
    return count > 0 && starts[0] > lineStart;
  }

  boolean isHex(int word) {
    return has(word) && areHex[word];
  }

  long hex(int word) {
    return hexValues[word];
  }

  boolean isDecimal(int word) {
    return has(word) && length(word) <= 18 && digitsFrom(starts[word]) == ends[word];
  }

  long decimal(int word) {
    return numberAt(starts[word]);
  }

  /** {@code 7} or {@code -1}. */
  boolean isId(int word) {
    return has(word) && idFrom(starts[word]) == ends[word];
  }

  /** {@code 7/8}. */
  boolean isPair(int word) {
    int slash = has(word) ? idFrom(starts[word]) : -1;
    return slash > 0 && text.byteAt(slash) == '/' && idFrom(slash + 1) == ends[word];
  }

  int secondOfPair(int word) {
    return (int) numberAt(idFrom(starts[word]) + 1);
  }

  /** {@code [003]}. */
  boolean isCpu(int word) {
    return has(word)
        && text.byteAt(starts[word]) == '['
        && length(word) > 2
        && idFrom(starts[word] + 1) == ends[word] - 1
        && text.byteAt(ends[word] - 1) == ']';
  }

  int cpu(int word) {
    return (int) numberAt(starts[word] + 1);
  }

  boolean endsInColon(int word) {
    return has(word) && text.byteAt(ends[word] - 1) == ':';
  }

  /** The digits after the point, if the word is like {@code 12.000345:}, else 0. */
  int timePrecision(int word) {
    int point = digitsFrom(starts[word]);
    boolean fits = point > starts[word] && point - starts[word] <= 10 && text.byteAt(point) == '.';
    int digits = fits && digitsFrom(point + 1) == ends[word] - 1 ? ends[word] - point - 2 : 0;
    return digits <= 9 ? digits : 0;
  }

  long nanoseconds(int word) {
    long fraction = numberAt(digitsFrom(starts[word]) + 1);
    for (int digits = timePrecision(word); digits < 9; digits++) {
      fraction *= 10;
    }
    return numberAt(starts[word]) * 1_000_000_000 + fraction;
  }

  /** Whether the word is there, and has no character but these. */
  boolean isMadeOf(int word, String characters) {
    return has(word) && countOf(word, characters) == length(word);
  }

  int countOf(int word, String characters) {
    int found = 0;
    for (int at = starts[word]; at < ends[word]; at++) {
      found += characters.indexOf(text.byteAt(at)) >= 0 ? 1 : 0;
    }
    return found;
  }

  private boolean has(int word) {
    return word >= 0 && word < count;
  }

  /** The end of an id that starts here, or -1. */
  private int idFrom(int start) {
    if (text.byteAt(start) == '-') {
      int end = digitsFrom(start + 1);
      return end > start + 1 && numberAt(start) == -1 ? end : -1;
    }
    int end = digitsFrom(start);
    return end > start && end - start <= 9 ? end : -1;
  }

  private int digitsFrom(int start) {
    int at = start;
    while (text.byteAt(at) >= '0' && text.byteAt(at) <= '9') {
      at++;
    }
    return at;
  }

  private long numberAt(int start) {
    boolean negative = text.byteAt(start) == '-';
    long value = 0;
    for (int at = negative ? start + 1 : start, end = digitsFrom(at); at < end; at++) {
      value = value * 10 + (text.byteAt(at) - '0');
    }
    return negative ? -value : value;
  }
}
