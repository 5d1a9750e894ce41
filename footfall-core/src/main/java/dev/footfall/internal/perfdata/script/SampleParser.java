package dev.footfall.internal.perfdata.script;

import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts samples together from their lines. Each part is optional, and a branch stack without a call
 * chain is on its header's line.
 *
 * <pre>
 * 12                         how often it repeats
 * server  7  1.5: cycles:    the header
 * TAB 4005dc main (/bin/x)   the call chain
 *  0x4005c8/0x4005dc/P/-/-/0 the branch stack
 * </pre>
 */
final class SampleParser<C extends Consumer<ScriptSample>> {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  final C consumer;
  final BadLines bad = new BadLines();
  boolean sawDumpedBranches;

  private final TextWindow text;
  private final SampleHeader header;
  private final boolean isDump;
  private final ScriptSample sample = new ScriptSample();
  private boolean followsBlank;

  SampleParser(Bytes content, boolean isDump, C consumer) {
    this.text = new TextWindow(content);
    this.header = new SampleHeader(text);
    this.isDump = isDump;
    this.consumer = consumer;
  }

  void parse(long start, long end) {
    for (text.open(start, end); text.hasLine(); text.nextLine()) {
      text.skip(BYTE_ORDER_MARK);
      if (isDump) {
        readDumpLine();
      } else if (text.peek() != '#') {
        readLine();
      }
    }
    finishSample();
    sample.clear();
  }

  private void readLine() {
    int start = text.position;
    long offset = text.offset();
    if (text.peek() == '\t' && readCaller(offset)) {
      followsBlank = false;
      return;
    }
    text.position = start;
    boolean isSample = header.read();
    boolean blank = isSample && header.words == 0 && text.atLineEnd();
    if (!isSample || header.words > 0) {
      finishSample();
    }
    if (isSample && !blank) {
      sample.moment = offset;
      if (!text.atLineEnd()) {
        readBranchLine(offset);
      } else if (header.words == 1 && header.number >= 0 && isRepeatCount(start)) {
        sample.repeats = header.number;
      } else if (header.hasIp || header.hasLabel || header.hasTask()) {
        takeHeader();
      } else {
        bad.add(offset);
      }
    }
    followsBlank = blank;
  }

  /** A lone process id is padded, and is followed by a call chain. */
  private boolean isRepeatCount(int lineStart) {
    boolean padded = text.byteAt(text.position - 1) == ' ' && text.isBeforeTab();
    return text.byteAt(lineStart) != ' ' && !padded;
  }

  private void takeHeader() {
    sample.task = header.task;
    sample.ip = header.hasIp ? header.ip : 0;
    sample.dataAddress = header.hasIp ? header.dataAddress : 0;
  }

  private boolean readCaller(long offset) {
    text.skipSpace();
    int start = text.position;
    long address = text.hex();
    if (text.position == start || !text.atWordEnd()) {
      return false;
    }
    int rest = text.position;
    if (text.skipPast("/0x")) {
      return false;
    }
    if (followsBlank && sample.callChainLength > 0) {
      // With no header between them, this chain has the process and repeat count of the last.
      consumer.accept(sample);
      sample.callChainLength = 0;
    }
    if (sample.callChainLength == 0) {
      sample.moment = offset;
      sample.ip = 0; // a period may have been taken for it
      sample.leafFile = fileBetween(rest, text.position);
    }
    sample.addCaller(address);
    return true;
  }

  private @Nullable String fileBetween(int from, int to) {
    String rest = from == to ? "" : text.string(from, to).stripTrailing();
    int open = ScriptSyntax.fileStart(rest);
    return open >= 0 && rest.startsWith(" (/", open) ? ScriptSyntax.fileAt(rest, open) : null;
  }

  private void readBranchLine(long offset) {
    if (header.words > 0) {
      takeHeader();
    }
    text.readPlainBranches(sample);
    while (!text.atLineEnd()) {
      if (!readBranch()) {
        bad.add(offset);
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

  private void finishSample() {
    if (sample.ip != 0 || sample.branchCount > 0 || sample.callChainLength > 0) {
      consumer.accept(sample);
      sample.clear();
    }
  }
}
