package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.analysis.pgo.binary.CodeMap;
import dev.footfall.internal.analysis.pgo.context.ContextTree;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.CallFrame;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.model.branches.NamedContexts;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads llvm-profgen's unsymbolized profile: a number and that many {@code first-last:count}, then
 * a number and that many {@code from->to:count}. Each such pair of lists may follow its context in
 * brackets, of addresses or of source positions.
 */
final class CountsText {
  private static final Pattern CALL = Pattern.compile("0x\\p{XDigit}{1,16}");
  private static final Pattern POSITION = Pattern.compile("(.+):(\\d{1,9})(?:\\.(\\d{1,10}))?");

  /** All the counts, with the addresses as the text has them, so they may be offsets. */
  final BranchCounts counts = new BranchCounts();

  private final ContextCounts byCalls = new ContextCounts();
  private final NamedContexts byNames = new NamedContexts();

  /** Which of those two has the context under way, and its number there. */
  private @Nullable ContextCounts holder;

  private int context;
  private final Lines lines;
  private long expected;
  private int lists;
  private long problems;
  private String firstProblem = "";

  private CountsText(Bytes content) {
    lines = new Lines(content);
  }

  static CountsText read(Bytes content, Diagnostics diagnostics) {
    CountsText text = new CountsText(content);
    while (text.lines.next()) {
      text.readLine();
    }
    if (text.expected > 0 || text.lists % 2 != 0) {
      text.problem("the counts are cut short");
    }
    if (text.problems > 0) {
      diagnostics.damage(
          text.firstProblem
              + "; the whole lines are used ("
              + Text.count(text.problems, "problem")
              + ")");
    }
    return text;
  }

  /**
   * Adds the contexts, with their addresses moved by {@code shift}, as far as they fit the code.
   */
  void addContexts(long shift, CodeMap code, BinaryCounts result, NamedContexts named) {
    ContextCounts fitting = new ContextCounts();
    copy(
        byCalls,
        shift,
        code,
        fitting,
        theirs ->
            fitting.context(
                Arrays.stream(byCalls.calls(theirs, Integer.MAX_VALUE))
                    .map(call -> call + shift)
                    .toArray()));
    result.contexts.addAll(fitting);
    result.chained.addAll(fitting.merged());
    copy(
        byNames.counts(),
        shift,
        code,
        named.counts(),
        theirs -> named.context(byNames.frames(theirs)));
  }

  private static void copy(
      ContextCounts written,
      long shift,
      CodeMap code,
      ContextCounts result,
      IntUnaryOperator place) {
    written.forEach((theirs, ranges, branches) -> {
      int ours = place.applyAsInt(theirs);
      for (PairCounts.Entry range : ranges) {
        long first = range.first() + shift;
        long last = range.second() + shift;
        if (code.isInstruction(first)
            && code.contains(last)
            && Long.compareUnsigned(first, last) <= 0) {
          result.addRange(ours, first, last, range.count());
        }
      }
      for (PairCounts.Entry branch : branches) {
        long from = branch.first() + shift;
        long to = branch.second() + shift;
        if (code.isInstruction(to)) {
          result.addBranch(
              ours, code.isInstruction(from) ? from : BranchCounts.EXTERNAL, to, branch.count());
        }
      }
    });
  }

  private void readLine() {
    lines.skipSpace();
    if (lines.peek() == '#') {
      return;
    } else if (lines.skip("[")) {
      readContext(lines.rest().strip());
      return;
    }
    long size = lines.decimal();
    if (!lines.failed() && !lines.hasRemaining()) {
      if (expected != 0) {
        problem("the list before this line is not as long as it says");
      }
      expected = size;
      lists++;
    } else if (readPair()) {
      expected--;
    } else {
      problem("not a range or a branch with its count");
    }
  }

  private void readContext(String text) {
    holder = null;
    String[] frames = text.substring(0, Math.max(0, text.length() - 1)).split(" @ ", -1);
    if (!text.endsWith("]") || frames.length > ContextCounts.MOST_CALLS) {
      problem("a context is cut short, or has over " + ContextCounts.MOST_CALLS + " frames");
    } else if (text.length() == 1) {
      holder = byCalls;
      context = ContextCounts.ROOT;
    } else if (Arrays.stream(frames).allMatch(CALL.asMatchPredicate())) {
      holder = byCalls;
      context =
          byCalls.context(
              Arrays.stream(frames)
                  .mapToLong(call -> Long.parseUnsignedLong(call.substring(2), 16))
                  .toArray());
    } else {
      readNames(frames);
    }
  }

  private void readNames(String[] names) {
    List<CallFrame> frames = new ArrayList<>();
    for (int i = 0; i < names.length - 1; i++) {
      Matcher position = POSITION.matcher(names[i]);
      if (!position.matches()) {
        problem("a caller in a context has no line");
        return;
      }
      int discriminator = position.group(3) == null ? 0 : (int) Long.parseLong(position.group(3));
      frames.add(
          new CallFrame(position.group(1), Integer.parseInt(position.group(2)), discriminator));
    }
    frames.add(CallFrame.leaf(names[names.length - 1]));
    holder = byNames.counts();
    context =
        byNames.context(
            frames.subList(Math.max(0, frames.size() - ContextTree.MAX_DEPTH), frames.size()));
  }

  private boolean readPair() {
    lines.seek(lines.start());
    long first = lines.hex();
    boolean isBranch = lines.skip("->");
    boolean separated = isBranch || lines.skip("-");
    long second = lines.hex();
    separated &= lines.skip(":");
    long count = lines.decimal();
    if (!separated || lines.failed() || lines.hasRemaining() || count < 0) {
      return false;
    }
    (isBranch ? counts.branches() : counts.ranges()).add(first, second, count);
    if (holder != null && isBranch) {
      holder.addBranch(context, first, second, count);
    } else if (holder != null) {
      holder.addRange(context, first, second, count);
    }
    return true;
  }

  private void problem(String what) {
    if (problems++ == 0) {
      firstProblem = lines.place() + ": " + what;
    }
  }
}
