package dev.footfall.internal.perfdata.script;

/**
 * Reads the fields that start a sample. They have no labels, {@code -F} may leave out any, and a
 * thread's name may look like each of them:
 *
 * <pre>comm  pid/tid  [cpu]  misc  tod  time:  period  event:  trace  addr  ip  symbol  (file)
 * </pre>
 *
 * <p>So the time, the event and the addresses are found first, as they are the hardest to mistake.
 * The other fields are taken off from there to the left, by the widths to which perf pads them.
 * What remains is the name.
 */
final class SampleHeader {
  private static final int NONE = -1;
  private static final int COMMAND_WIDTH = 16;
  private static final int ID_WIDTH = 5;
  private static final int TIME_WIDTH = 13;
  private static final int PERIOD_WIDTH = 10;
  private static final int ADDRESS_WIDTH = 16;

  final LineWords words;
  private final boolean textHasIds;

  /** How many words the thread's name has. */
  int commandWords;

  // Each of these is the index of the field's word, or NONE.
  private int task;
  private int cpu;
  private int time;
  private int period;
  private int event;
  private int dataAddress;
  private int ip;

  /** Without {@code textHasIds}, a number that ends a thread's name stays part of it. */
  SampleHeader(TextWindow text, boolean textHasIds) {
    this.words = new LineWords(text);
    this.textHasIds = textHasIds;
  }

  /** Leaves the text where {@link LineWords#read} does. */
  LineWords.Stop read() {
    LineWords.Stop stop = words.read();
    task = cpu = time = period = event = dataAddress = ip = NONE;
    int firstAddress = 0;
    while (firstAddress < words.count && !isAddress(firstAddress)) {
      firstAddress++;
    }
    int labelsEnd = findTimeAndEvent(firstAddress);
    if (firstAddress < words.count) {
      findAddresses(firstAddress, labelsEnd);
    } else if (time != NONE || event != NONE) {
      ip = words.isHex(labelsEnd) ? labelsEnd : NONE;
    } else if (endsInUnpaddedIp(stop)) {
      ip = --labelsEnd;
    }
    takeLeadingFields(time != NONE ? time : event != NONE ? event : labelsEnd);
    return stop;
  }

  boolean hasTask() {
    return task != NONE;
  }

  boolean hasTime() {
    return time != NONE;
  }

  boolean hasEvent() {
    return event != NONE;
  }

  boolean hasIp() {
    return ip != NONE;
  }

  /** Whether the line has the marks of a sample. Any short text passes for a name alone. */
  boolean isCertain() {
    return time != NONE
        || ip != NONE
        || cpu != NONE
        || (event != NONE && (task != NONE || period != NONE))
        || (task != NONE && words.isPair(task))
        || isPaddedCommand(commandWords - 1);
  }

  /** Whether it is certain, and no row of some other table that has wide columns of numbers. */
  boolean isTypical() {
    return isCertain()
        && (time != NONE || commandWords == 0 || words.column(commandWords - 1) <= COMMAND_WIDTH);
  }

  /** Whether a text with this line, followed by a call chain or not, was printed without ids. */
  boolean lacksIds(boolean hasChain) {
    return task == NONE && commandWords > 0 && (hasChain || time != NONE || ip != NONE);
  }

  /** Sets what it takes to find the sample's code. */
  void copyAddressesTo(ScriptSample sample) {
    sample.task = task == NONE ? ScriptSample.NO_TASK : (int) words.decimal(task);
    sample.ip = ip == NONE ? 0 : words.hex(ip);
    sample.dataAddress = dataAddress == NONE ? 0 : words.hex(dataAddress);
  }

  /** Sets the other numbers. The names are the words that {@link #event} and {@link #ip} tell. */
  void copyDetailsTo(ScriptSample sample) {
    sample.hasBothIds = words.isPair(task);
    sample.tid = sample.hasBothIds ? words.secondOfPair(task) : sample.task;
    sample.cpu = cpu == NONE ? -1 : words.cpu(cpu);
    sample.time = time == NONE ? -1 : Math.max(0, words.nanoseconds(time));
    sample.period = period == NONE ? -1 : words.decimal(period);
  }

  int event() {
    return event;
  }

  int ip() {
    return ip;
  }

  private boolean isAddress(int word) {
    if (!words.isHex(word) || words.width(word) < ADDRESS_WIDTH) {
      return false;
    }
    if (word == 0) {
      return words.column(0) > COMMAND_WIDTH || !isHexCommand();
    }
    // The second id of a pair is padded on its right, which can make a period look this wide.
    return words.width(word) > ADDRESS_WIDTH || !words.isPair(word - 1) || words.hex(word) == 0;
  }

  /** Names such as {@code dd} and {@code cc1} are padded just as an address is. */
  private boolean isHexCommand() {
    boolean isShort = words.length(0) <= ID_WIDTH && words.hex(0) != 0;
    return (isShort && words.count > 1)
        || (words.count > 1
            && !isAddress(1)
            && (words.isId(1) || words.isPair(1) || words.isCpu(1) || words.endsInColon(1)));
  }

  /** Whether a word ends a name that was padded, as names are where there is no call chain. */
  private boolean isPaddedCommand(int word) {
    boolean isIdAndPeriod =
        word == 1 && words.isId(0) && words.isDecimal(1) && words.width(1) == PERIOD_WIDTH;
    return word >= 0 && words.isIndented() && words.column(word) == COMMAND_WIDTH && !isIdAndPeriod;
  }

  /** Returns the first word after them, or {@code limit} if there is neither. */
  private int findTimeAndEvent(int limit) {
    for (int word = 0; word < limit && time == NONE; word++) {
      if (!words.endsInColon(word)) {
        continue;
      }
      int precision = words.timePrecision(word);
      boolean isPastCommand = words.column(word) > COMMAND_WIDTH;
      if (precision >= 3 || (precision > 0 && (isPastCommand || words.isId(word - 1)))) {
        time = word;
      } else if (precision == 0
          && (isPastCommand || word == limit - 1 || words.countOf(word, ":") > 1)) {
        event = word;
        return word + 1;
      }
    }
    if (time == NONE) {
      return limit;
    }
    int next = time + 1;
    if (next < limit
        && words.isDecimal(next)
        && (next + 1 == limit
            || words.endsInColon(next + 1)
            || words.width(next) == PERIOD_WIDTH)) {
      period = next++;
    }
    if (next < limit && words.endsInColon(next)) {
      event = next++;
    }
    return next;
  }

  /** The ip has one more space in front than a weight or a physical address has. */
  private void findAddresses(int first, int labelsEnd) {
    ip = first;
    for (int word = first + 1; word < words.count; word++) {
      if (words.isHex(word) && words.width(word) >= ADDRESS_WIDTH) {
        ip = word;
      }
    }
    dataAddress = ip != first && first == labelsEnd ? first : NONE;
  }

  /** Texts that are made for llvm-profgen often have the ip without its padding. */
  private boolean endsInUnpaddedIp(LineWords.Stop stop) {
    int last = words.count - 1;
    if (!words.isHex(last) || (words.isDecimal(last) && !words.isId(last - 1))) {
      return false;
    }
    return stop == LineWords.Stop.BRANCH
        ? !words.isDecimal(last) || words.width(last) < PERIOD_WIDTH
        : last == 0 && words.length(0) > ID_WIDTH && words.countOf(0, "0123456789") > 0;
  }

  /** Takes the fields off the words in front of {@code end}, from the right. */
  private void takeLeadingFields(int end) {
    int word = end - 1;
    if (time == NONE && isPeriod(word)) {
      period = word--;
    }
    if (isTimeOfDay(word)) {
      word -= 2;
    }
    if (isCpuMode(word)) {
      word--;
    }
    if (words.isCpu(word) && !isPaddedCommand(word)) {
      cpu = word--;
    }
    if (isTask(word)) {
      task = word--;
    }
    commandWords = word + 1;
  }

  private boolean isPeriod(int word) {
    return words.isDecimal(word) && words.width(word) >= PERIOD_WIDTH && !isPaddedCommand(word);
  }

  /** {@code 2024-05-06 07:08:09.123456}. */
  private boolean isTimeOfDay(int word) {
    return word > 0
        && words.length(word - 1) == "2024-05-06".length()
        && words.isMadeOf(word - 1, "0123456789-")
        && words.isMadeOf(word, "0123456789:.")
        && words.countOf(word, ":") == 2;
  }

  /** The {@code misc} field: a letter for the mode, such as {@code U} or {@code K}, padded to 6. */
  private boolean isCpuMode(int word) {
    return word >= 0
        && words.length(word) == 1
        && words.isMadeOf(word, "KUHGg")
        && !isPaddedCommand(word)
        && (words.isPair(word - 1)
            || words.isCpu(word - 1)
            || words.isPaddedOnRight(word, "U     ".length()));
  }

  private boolean isTask(int word) {
    if (!textHasIds || isPaddedCommand(word)) {
      return false;
    }
    if (!words.isId(word)) {
      // A name such as "1/2" is too short for a pair.
      return words.isPair(word) && (word > 0 || words.length(0) > 3 || words.isIndented());
    }
    // Where perf's padding is there, the "2" of "pool 2" is too narrow for an id.
    boolean lacksPadding = time != NONE && words.width(time) < TIME_WIDTH;
    return words.width(word) >= ID_WIDTH || words.length(word) >= 3 || word == 0 || lacksPadding;
  }
}
