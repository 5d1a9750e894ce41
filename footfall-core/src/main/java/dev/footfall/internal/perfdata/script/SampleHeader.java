package dev.footfall.internal.perfdata.script;

/**
 * Reads the fields in front of a branch stack. They have no labels, and any may be missing:
 *
 * <pre>comm  pid/tid  [cpu]  time:  period  event:  addr  ip  symbol  (file)</pre>
 */
final class SampleHeader {
  /** perf pads addresses to this width, which tells them from ids that have the same digits. */
  private static final int ADDRESS_WIDTH = 16;

  private final TextWindow text;

  int task;
  long ip;
  long dataAddress;
  boolean hasIp;
  boolean hasLabel;
  int words;

  /** The value of the last word, if that is a decimal number, else -1. */
  long number;

  private boolean ipIsPadded;
  private boolean inSymbol;
  private boolean sawPair;

  SampleHeader(TextWindow text) {
    this.text = text;
  }

  /** Stops at the line's end, at its first branch, or after {@code PERF_RECORD_}: then false. */
  boolean read() {
    task = ScriptSample.NO_TASK;
    ip = dataAddress = 0;
    hasIp = hasLabel = ipIsPadded = inSymbol = sawPair = false;
    words = 0;
    number = -1;
    while (true) {
      int fieldStart = text.position;
      text.skipSpace();
      if (text.atLineEnd() || atBranch()) {
        return true;
      }
      if (text.skip(ScriptSyntax.RECORD)) {
        return false;
      }
      words++;
      readWord(fieldStart);
    }
  }

  private boolean atBranch() {
    int start = text.position;
    if (!text.skip("0x")) {
      return false;
    }
    text.hex();
    boolean found = text.peek() == '/' || text.peek() == '(';
    text.position = start;
    return found;
  }

  private void readWord(int fieldStart) {
    int start = text.position;
    long decimal = text.decimal();
    boolean isPair = text.position > start && text.peek() == '/';
    number = text.position > start && text.atWordEnd() ? decimal : -1;
    text.position = start;
    text.skip("0x");
    long hex = text.hex();
    boolean isHex = text.position > start && text.atWordEnd();
    text.skipWord();
    boolean padded = text.position - fieldStart >= ADDRESS_WIDTH;
    if (inSymbol) {
      return;
    }
    if (text.byteAt(text.position - 1) == ':') {
      hasLabel = true;
      hasIp = ipIsPadded = false;
    } else if (!hasLabel && !sawPair && (isPair || (number >= 0 && !padded && isTaskNext()))) {
      // What looked like an address before this was a command such as "cc1".
      task = (int) decimal;
      sawPair = isPair;
      hasIp = ipIsPadded = false;
    } else if (isHex && (padded || !ipIsPadded)) {
      dataAddress = ipIsPadded ? ip : 0;
      ip = hex;
      hasIp = true;
      ipIsPadded = padded;
    } else {
      inSymbol = ipIsPadded;
    }
  }

  boolean hasTask() {
    return task != ScriptSample.NO_TASK;
  }

  /** A second number is a period, unless the first was part of a command such as "pool 2". */
  private boolean isTaskNext() {
    int start = text.position;
    text.skipSpace();
    boolean beforeCpuOrTime = text.peek() == '[' || (text.decimal() >= 0 && text.peek() == '.');
    text.position = start;
    return !hasTask() || beforeCpuOrTime;
  }
}
