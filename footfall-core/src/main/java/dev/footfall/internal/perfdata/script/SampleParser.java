package dev.footfall.internal.perfdata.script;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.model.stacks.StackLimits;
import dev.footfall.internal.perfdata.script.LineWords.Stop;
import java.util.function.Consumer;

/**
 * Puts samples together from their lines. Each part is optional. Without a call chain, the frame
 * and the branch stack are on the header's line.
 *
 * <pre>
 * 12                         how often it repeats
 * server  7  1.5: cycles:    the header
 * TAB 4005dc main (/bin/x)   the call chain
 *   main.c:7                 each frame's source line
 *  0x4005c8/0x4005dc/P/-/-/0 registers, the branch stack, the instruction
 * </pre>
 */
final class SampleParser<C extends Consumer<ScriptSample>> {
  /** An address that ends further right than an ip does was indented as a frame of a chain. */
  private static final int IP_COLUMN = 17;

  /** What the last line was. */
  private enum Line {
    BLANK,
    HEADER,
    FRAME,
    SOURCE,
    OTHER
  }

  /** What the sample under way started with. */
  private enum Start {
    NO_HEADER,
    /** Text that is a header only if a call chain follows it. */
    DOUBTFUL_HEADER,
    HEADER
  }

  final C consumer;
  final BadLines bad = new BadLines();
  boolean sawDumpedBranches;

  private final TextWindow text;
  private final SampleHeader header;
  private final LineWords words;
  private final boolean isDump;
  private final boolean wantsDetails;
  private final TextCache<String> names = new TextCache<>(name -> name);
  private final TextCache<ScriptFrame> frames = new TextCache<>(ScriptFrame::parse);
  private final BareFrames bareFrames = new BareFrames();
  private final PlainBranches plainBranches = new PlainBranches();
  private final ScriptSample sample = new ScriptSample();
  private Line previous = Line.OTHER;
  private Start start = Start.NO_HEADER;
  private boolean chainHasTabs;

  SampleParser(Bytes content, TextSurvey survey, boolean isDump, boolean wantsDetails, C consumer) {
    this.text = new TextWindow(content);
    this.header = new SampleHeader(text, survey.hasIds());
    this.words = header.words;
    this.isDump = isDump;
    this.wantsDetails = wantsDetails;
    this.consumer = consumer;
  }

  void parse(long from, long to) {
    previous = Line.BLANK;
    for (text.open(from, to); text.hasLine(); text.nextLine()) {
      if (text.peek() < 0) {
        text.skip(ScriptSyntax.BYTE_ORDER_MARK);
      }
      if (isDump) {
        readDumpLine();
      } else if (!isComment()) {
        previous = readLine();
      }
    }
    finishSample();
    sample.clear();
  }

  /** A thread's name may start as a comment does. Then its call chain follows. */
  private boolean isComment() {
    if (!text.atComment()) {
      return false;
    }
    int lineStart = text.position;
    text.skipToLineEnd();
    boolean startsSample = previous == Line.BLANK && text.isBeforeTab();
    text.position = lineStart;
    return !startsSample;
  }

  private Line readLine() {
    int lineStart = text.position;
    long offset = text.offset();
    boolean tabbed = text.peek() == '\t';
    if (tabbed && readTabbedFrame(offset)) {
      chainHasTabs = true;
      return Line.FRAME;
    }
    text.position = lineStart;
    Stop stop = header.read();
    if (stop == Stop.RECORD) {
      if (text.skip("SAMPLE(")) {
        throw new FootfallException(
            text.name()
                + ": is the dump of perf report -D, which has no names; give the perf.data");
      }
      finishSample();
      return Line.OTHER;
    }
    Line line = takeWords(lineStart, offset, tabbed);
    if (stop == Stop.BRANCH) {
      readBranches(offset);
      return Line.OTHER;
    }
    return line;
  }

  private Line takeWords(int lineStart, long offset, boolean tabbed) {
    if (words.count == 0) {
      if (start == Start.DOUBTFUL_HEADER && !sample.hasCallChain && text.atLineEnd()) {
        finishSample();
      }
      return Line.BLANK;
    }
    if (!tabbed && !(chainHasTabs && sample.hasCallChain) && isUntabbedFrame()) {
      chainHasTabs = false;
      addFrame(offset, text.lookUp(frames, words.start(0), words.frameEnd));
      return Line.FRAME;
    }
    if (isSourceLine()) {
      if (wantsDetails) {
        String position = text.lookUp(names, words.start(0), words.frameEnd);
        sample.frames.add(sample.frames.removeLast().at(position));
      }
      return Line.SOURCE;
    }
    if (isAfterChain() || text.byteAt(lineStart) == '|') {
      return Line.OTHER; // more fields, or the text that -F +srccode adds
    }
    if (tabbed && !header.hasTime() && text.atLineEnd()) {
      // -F +brstackinsn prints labels and instructions, which are no damage.
      if (!words.isHex(0) && !words.endsInColon(words.count - 1)) {
        bad.add(offset);
      }
      return Line.OTHER;
    }
    finishSample();
    sample.moment = offset;
    if (isRepeatCount()) {
      sample.repeats = words.decimal(0);
      return Line.OTHER;
    }
    takeHeader();
    return Line.HEADER;
  }

  private boolean readTabbedFrame(long offset) {
    int lineStart = text.position;
    text.skipSpace();
    int from = text.position;
    text.hex();
    if (text.position == from || !text.atWordEnd() || text.peek() == '\t') {
      return false;
    }
    if (text.atLineEnd()) {
      addFrame(offset, text.lookUp(frames, from, text.position));
      text.readFrames(bareFrames, lineStart, sample.frames);
      return true;
    }
    int rest = text.position;
    // An indented line of a sample without a chain has its branches after its ip.
    if (text.skip(" 0x") || text.skip("  0x")) {
      text.hex();
      if (text.peek() == '/' || text.peek() == '(') {
        return false;
      }
    }
    text.position = rest;
    text.skipToLineEnd();
    addFrame(offset, text.lookUp(frames, from, text.position));
    return true;
  }

  /** perf indents a frame with a tab, which an editor may have turned into spaces, or dropped. */
  private boolean isUntabbedFrame() {
    if (!words.isHex(0) || header.hasTime() || !text.atLineEnd() || text.isBeforeTab()) {
      return false;
    }
    if (words.column(0) > IP_COLUMN) {
      return sample.ip == 0 || sample.frames.isEmpty() || previous == Line.BLANK;
    }
    boolean awaitsFrame =
        sample.hasCallChain ? previous != Line.BLANK : start != Start.NO_HEADER && sample.ip == 0;
    boolean isHeader =
        header.hasTask()
            || words.isCpu(1)
            || (header.hasIp() && header.ip() > 0)
            || (header.hasEvent() && header.event() == words.count - 1);
    boolean endsInFile = text.byteAt(words.frameEnd - 1) == ')' && words.length(0) > 1;
    return words.count > 1
        && (awaitsFrame ? !isHeader || endsInFile : endsInFile && !words.isIndented() && !isHeader)
        && !(header.commandWords > 0 && header.hasIp());
  }

  private boolean isSourceLine() {
    return (previous == Line.FRAME || (previous == Line.HEADER && sample.ip != 0))
        && words.column(0) - words.length(0) == "  ".length()
        && !header.hasTime()
        && !(header.hasIp() && (header.ip() > 0 || words.column(0) >= IP_COLUMN - 1));
  }

  /** The fields that follow the ip have a line of their own after a call chain. */
  private boolean isAfterChain() {
    return (previous == Line.FRAME || previous == Line.SOURCE)
        && sample.hasCallChain
        && text.byteAt(words.start(0) - (words.isIndented() ? 1 : 0)) == ' '
        && !header.hasTime()
        && !(text.atLineEnd() && text.isBeforeTab());
  }

  /** A lone process id is padded, and is followed by a call chain. */
  private boolean isRepeatCount() {
    return words.count == 1
        && words.isDecimal(0)
        && !words.isIndented()
        && text.atLineEnd()
        && !(text.byteAt(text.position - 1) == ' ' && text.isBeforeTab());
  }

  private void takeHeader() {
    header.copyAddressesTo(sample);
    start = header.isCertain() ? Start.HEADER : Start.DOUBTFUL_HEADER;
    if (!wantsDetails) {
      return;
    }
    header.copyDetailsTo(sample);
    if (header.commandWords > 0) {
      sample.command = text.lookUp(names, words.start(0), words.end(header.commandWords - 1));
    }
    if (header.hasEvent()) {
      sample.event = text.lookUp(names, words.start(header.event()), words.end(header.event()) - 1);
    }
    if (header.hasIp()) {
      sample.frames.add(text.lookUp(frames, words.start(header.ip()), words.frameEnd));
    }
  }

  private void addFrame(long offset, ScriptFrame frame) {
    if (sample.hasCallChain && previous == Line.BLANK && start != Start.HEADER) {
      // With no header between them, this chain has the process and repeat count of the last.
      consumer.accept(sample);
      sample.hasCallChain = false;
    }
    boolean isLeaf = !sample.hasCallChain;
    if (isLeaf) {
      sample.hasCallChain = true;
      sample.moment = offset;
      sample.ip = 0; // a data address may have been taken for it
      sample.frames.clear();
    }
    if (sample.frames.size() == StackLimits.MOST_FRAMES) {
      throw text.malformed(offset, StackLimits.TOO_DEEP);
    }
    sample.frames.add(frame);
  }

  private void readBranches(long offset) {
    sample.moment = offset;
    text.readBranches(plainBranches, sample);
    while (!text.atLineEnd()) {
      int word = text.position;
      if (!readBranch()) {
        // Other fields may follow the branches, and none of them starts as a branch does.
        if (text.byteAt(word) == '0' || sample.branchCount == 0) {
          bad.add(offset);
        }
        break;
      }
      text.skipSpace();
    }
    finishSample();
    sample.clear();
  }

  /** {@code 0xFROM/0xTO/M/...}, where each address may be followed by {@code (file)}. */
  private boolean readBranch() {
    if (!text.skip('0') || !text.skip('x')) {
      return false;
    }
    int start = text.position;
    long from = text.hex();
    if (text.position == start || !skipToNextField() || !text.skip('0') || !text.skip('x')) {
      return false;
    }
    start = text.position;
    long to = text.hex();
    if (text.position == start || !(skipToNextField() || (text.atWordEnd() && !text.isAtCut()))) {
      return false;
    }
    sample.addBranch(from, to, text.peek() == 'M');
    text.skipWord();
    return true;
  }

  private boolean skipToNextField() {
    return text.skip('/') || (text.peek() == '(' && text.skipPast(")/"));
  }

  /** {@code ...PERF_RECORD_SAMPLE(IP, 0x2): 7/7: 0x4005dc period: 1 addr: 0x601040}. */
  private void readDumpLine() {
    long offset = text.offset();
    sawDumpedBranches |= text.skip("... branch stack");
    if (!text.skipPast(ScriptSyntax.RECORD + "SAMPLE(")) {
      return;
    }
    sample.moment = offset;
    text.skipPast("): ");
    sample.task = (int) (text.skip('-') ? -text.decimal() : text.decimal());
    sample.hasBothIds = text.skip('/');
    sample.tid = sample.hasBothIds ? (int) text.decimal() : sample.task;
    text.skipPast(": ");
    text.skip("0x");
    sample.ip = text.hex();
    boolean whole = text.skipPast("addr: ");
    text.skip("0x");
    int start = text.position;
    sample.dataAddress = text.hex();
    if (whole && text.position > start && text.atWordEnd()) {
      consumer.accept(sample);
    } else {
      bad.add(offset);
    }
    sample.clear();
  }

  /** A repeat count outlasts this, as it comes before the sample that it is about. */
  private void finishSample() {
    if (start == Start.HEADER || sample.branchCount > 0 || sample.hasCallChain) {
      consumer.accept(sample);
      sample.clear();
    } else if (start == Start.DOUBTFUL_HEADER) {
      bad.add(sample.moment);
      sample.clear();
    }
    start = Start.NO_HEADER;
  }
}
