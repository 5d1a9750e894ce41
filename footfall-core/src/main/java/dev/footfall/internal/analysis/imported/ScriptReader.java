package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackLimits;
import dev.footfall.internal.perfdata.script.PerfScript;
import dev.footfall.internal.perfdata.script.ScriptFrame;
import dev.footfall.internal.perfdata.script.ScriptSample;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Takes the samples of {@code perf script} text, with the names that the text gives them. */
public final class ScriptReader {
  private static final Pattern CLOCK = Pattern.compile("(cpu|task)-clock([:/].*)?");

  /** perf-map-agent writes inlined methods as {@code OUTER->INNER}. */
  private static final Pattern INLINING = Pattern.compile("(?<=[\\w$>)])(?<!operator)->(?=[\\w$])");

  private final ImportedSamples samples;
  private final Map<String, Integer> events = new HashMap<>();
  private final BitSet eventsWithPeriods = new BitSet();

  /** By the frames at one address: those that were inlined, and then their host. */
  private final Map<List<ScriptFrame>, Integer> inlinedLocations = new HashMap<>();

  private final ObjectIntHashMap<ScriptFrame> plainLocations = new ObjectIntHashMap<>();
  private final IntArrayList path = new IntArrayList();
  private ThreadLabel lastThread = ImportedSamples.NO_THREAD;
  private int lastThreadNumber = -1;

  private ScriptReader(Bytes text) {
    samples = new ImportedSamples(text);
  }

  public static ImportedSamples read(Bytes text, Diagnostics diagnostics) {
    ScriptReader reader = new ScriptReader(text);
    PerfScript.forEachNamedSample(text, reader::add, diagnostics);
    reader.events.forEach((name, event) -> {
      if (reader.eventsWithPeriods.get(event) && CLOCK.matcher(name).matches()) {
        reader.samples.redefine(event, new Metric(name, Metric.NANOSECONDS));
      }
    });
    return reader.samples;
  }

  private void add(ScriptSample sample) {
    int event = eventOf(sample.event().isEmpty() ? "samples" : sample.event());
    long period = sample.period() < 0 ? 1 : sample.period();
    if (period != 1) {
      eventsWithPeriods.set(event);
    }
    boolean fits = Math.multiplyHigh(period, sample.repeats()) == 0;
    long weight = period * sample.repeats();
    samples.add(
        event,
        threadOf(sample),
        stackOf(sample.frames()),
        sample.cpu(),
        sample.time(),
        sample.repeats(),
        fits && weight >= 0 ? weight : Long.MAX_VALUE);
  }

  private int eventOf(String name) {
    Integer known = events.get(name);
    if (known == null) {
      known = samples.event(new Metric(name, Metric.COUNT));
      events.put(name, known);
    }
    return known;
  }

  private int threadOf(ScriptSample sample) {
    boolean hasIds = sample.task() != ScriptSample.NO_TASK;
    int pid = hasIds ? sample.task() : ImportedSamples.ABSENT;
    int tid = hasIds ? sample.tid() : ImportedSamples.ABSENT;
    if (lastThreadNumber < 0
        || pid != lastThread.pid()
        || tid != lastThread.tid()
        || !sample.command().equals(lastThread.command())) {
      lastThread = new ThreadLabel(pid, tid, sample.command());
      lastThreadNumber = samples.thread(lastThread);
      if (hasIds && !sample.hasBothIds()) {
        samples.markLoneIds();
      }
    }
    return lastThreadNumber;
  }

  private int stackOf(List<ScriptFrame> frames) {
    path.elementsCount = 0;
    for (int first = 0, host; first < frames.size(); first = host + 1) {
      host = first;
      while (frames.get(host).inlined()
          && host + 1 < frames.size()
          && frames.get(host + 1).address() == frames.get(host).address()) {
        host++;
      }
      path.add(host == first ? locationOf(frames.get(host)) : locationOf(frames, first, host));
    }
    return samples.stack(path);
  }

  private int locationOf(ScriptFrame frame) {
    int location = plainLocations.getOrDefault(frame, -1);
    if (location < 0) {
      location = samples.location(toLocation(List.of(frame)));
      plainLocations.put(frame, location);
    }
    return location;
  }

  private int locationOf(List<ScriptFrame> frames, int first, int host) {
    return inlinedLocations.computeIfAbsent(
        List.copyOf(frames.subList(first, host + 1)), chain -> samples.location(toLocation(chain)));
  }

  private static Location toLocation(List<ScriptFrame> chain) {
    ScriptFrame host = chain.getLast();
    String path = Objects.requireNonNullElse(host.file(), ImportedFrames.UNKNOWN);
    CodeKind kind = host.address() < 0 ? CodeKind.KERNEL : ImportedFrames.kindOf(path);
    List<Frame> frames = new ArrayList<>();
    for (ScriptFrame frame : chain) {
      String symbol = frame.symbol();
      if (symbol == null) {
        frames.add(new Frame("", null, frame.sourceFile(), frame.line(), frame.inlined()));
        continue;
      }
      boolean isFromPerfMap = host.file() == null ? symbol.contains(";::") : kind == CodeKind.JIT;
      String[] names =
          isFromPerfMap && symbol.contains("->")
              ? INLINING.split(symbol, StackLimits.MOST_FRAMES)
              : new String[] {symbol};
      for (int i = names.length - 1; i >= 0; i--) {
        frames.add(
            new Frame(
                names[i], names[i], frame.sourceFile(), frame.line(), i > 0 || frame.inlined()));
      }
    }
    return new Location(new CodeFile(path, null, kind), host.address(), List.copyOf(frames));
  }
}
