package dev.footfall.internal.perfdata.script;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.parallel.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An opened text. Opening finds the mmap and task events; the samples are read on request. */
public final class PerfScript {
  private static final String MALFORMED = "not a sample or frame of perf script, or cut short";
  private static final int PART_SIZE = 1 << 21;
  private static final int MAX_SEARCH_FOR_CUT = 1 << 16;

  private final Bytes text;
  private final int threads;
  private final Diagnostics diagnostics;
  private final List<Sideband> sideband = new ArrayList<>();
  private final boolean isDump;

  public PerfScript(Bytes content, int threads, Diagnostics diagnostics) {
    this.text = new Lines(content).bytes();
    this.threads = threads;
    this.diagnostics = diagnostics;
    BadLines bad = new BadLines();
    boolean dumped = false;
    for (SidebandScan scan :
        Parallel.accumulate(
            threads,
            (int) Math.ceilDiv(text.size(), PART_SIZE),
            () -> new SidebandScan(text),
            (scan, part) ->
                scan.scan(
                    (long) part * PART_SIZE, Math.min(text.size(), (part + 1L) * PART_SIZE)))) {
      sideband.addAll(scan.events);
      bad.addAll(scan.bad);
      dumped |= scan.sawDumpedSample;
    }
    isDump = dumped;
    sideband.sort((a, b) -> Long.compare(a.moment(), b.moment()));
    bad.report(text, "an event is malformed or cut short", diagnostics);
  }

  public String name() {
    return text.name();
  }

  /** Whether it is the output of {@code perf report -D}. */
  public boolean isDump() {
    return isDump;
  }

  /** In the order of the text. */
  public List<Sideband> sideband() {
    return sideband;
  }

  /** Whether a text starts as those of {@code perf script} and {@code perf report -D} do. */
  public static boolean recognizes(Bytes text) {
    return TextSurvey.startsLikeScript(text);
  }

  /** Hands every sample over in order, with its names, for a caller that needs no mappings. */
  public static void forEachNamedSample(
      Bytes text, Consumer<ScriptSample> consumer, Diagnostics diagnostics) {
    SampleParser<?> parser = new SampleParser<>(text, TextSurvey.of(text), false, true, consumer);
    parser.parse(0, text.size());
    parser.bad.report(text, MALFORMED, diagnostics);
  }

  /**
   * Hands every sample to one of several consumers, and returns those. Bad lines are reported.
   *
   * @param withDetails whether samples have all their fields and frames, or only what finds their
   *     code
   */
  public <C extends Consumer<ScriptSample>> List<C> forEachSample(
      boolean withDetails, Supplier<C> newConsumer) {
    LongArrayList cuts = cuts();
    TextSurvey survey = TextSurvey.of(text);
    BadLines bad = new BadLines();
    List<C> consumers = new ArrayList<>();
    for (SampleParser<C> parser :
        Parallel.accumulate(
            threads,
            cuts.size() - 1,
            () -> new SampleParser<>(text, survey, isDump, withDetails, newConsumer.get()),
            (parser, part) -> parser.parse(cuts.get(part), cuts.get(part + 1)))) {
      consumers.add(parser.consumer);
      bad.addAll(parser.bad);
      if (parser.sawDumpedBranches) {
        diagnostics.warn(
            name() + ": branch stacks are not read from `perf report -D`; give the perf.data");
      }
    }
    bad.report(text, MALFORMED, diagnostics);
    return consumers;
  }

  /** Places where no sample is under way: the ends of lines that have branches. */
  private LongArrayList cuts() {
    LongArrayList cuts = LongArrayList.from(0);
    TextWindow window = new TextWindow(text);
    LineWords words = new LineWords(window);
    for (long near = PART_SIZE; near + MAX_SEARCH_FOR_CUT < text.size(); near += PART_SIZE) {
      long end = near + MAX_SEARCH_FOR_CUT;
      long lineEnd = text.indexOf('\n', near, end);
      for (window.open(lineEnd < 0 ? end : lineEnd + 1, end); window.hasLine(); ) {
        boolean hasBranches = !window.atComment() && words.read() == LineWords.Stop.BRANCH;
        window.nextLine();
        if (hasBranches && window.offset() < end) {
          cuts.add(window.offset());
          break;
        }
      }
    }
    cuts.add(text.size());
    return cuts;
  }
}
