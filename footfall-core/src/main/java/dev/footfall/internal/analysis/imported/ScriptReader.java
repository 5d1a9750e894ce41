package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.perfdata.script.ScriptSyntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the samples of {@code perf script} text, with the names that the text gives them. */
final class ScriptReader {
  private static final Pattern FRAME_LINE =
      Pattern.compile("\\s+[0-9a-f]{2,16} [^(]*+\\(.*\\)", Pattern.DOTALL);
  private static final ScriptFrame NO_FRAME =
      new ScriptFrame(
          0, new CodeFile("[unknown]", null, CodeKind.NATIVE), new Frame("", null, null, 0, false));

  private final Map<String, StackProfile.Builder> profiles = new LinkedHashMap<>();
  private final Map<String, ScriptFrame> framesByText = new HashMap<>();
  private final BadLines skipped = new BadLines();
  private final List<ScriptFrame> chain = new ArrayList<>();
  private @Nullable ScriptHeader header;
  private @Nullable String ownSourceLine;
  private boolean hasPeriods;

  private ScriptReader() {}

  static boolean isScriptLine(String line) {
    return ScriptHeader.parseTimed(line) != null || FRAME_LINE.matcher(line).matches();
  }

  static List<StackProfile> read(Bytes text, Diagnostics diagnostics) {
    ScriptReader reader = new ScriptReader();
    for (Lines lines = new Lines(text); lines.next(); ) {
      reader.take(lines);
    }
    reader.endSample();
    reader.skipped.report(text, "not a sample or frame of perf script", diagnostics);
    List<StackProfile> profiles = new ArrayList<>();
    reader.profiles.forEach(
        (event, profile) -> profiles.add(profile.build(reader.metricOf(event))));
    return profiles;
  }

  private Metric metricOf(String event) {
    boolean isClock = List.of("cpu-clock", "task-clock").contains(EventChoice.bare(event));
    return new Metric(event, isClock && hasPeriods ? Metric.NANOSECONDS : Metric.COUNT);
  }

  private void take(Lines lines) {
    String line = lines.text();
    ScriptFrame frame = framesByText.get(line);
    if (frame == null && isChainLine(line)) {
      frame = ScriptFrame.parse(line.strip());
    }
    if (frame != null) {
      framesByText.putIfAbsent(line, frame);
      chain.add(frame);
      if (chain.size() > StackLimits.MOST_FRAMES) {
        throw new FootfallException(lines.place() + ": " + StackLimits.TOO_DEEP);
      }
    } else if (header != null && isSourceLine(line)) {
      addSourceLine(line.strip());
    } else if (!line.startsWith("#")
        && !line.contains(" " + ScriptSyntax.RECORD)
        && !line.startsWith(ScriptSyntax.RECORD)) {
      endSample();
      header = ScriptHeader.parse(line);
      if (header == null || !isPlausible(header, line)) {
        skipped.add(lines.start());
      }
    }
  }

  /** perf indents a frame with a tab, which an editor may have turned into spaces. */
  private static boolean isChainLine(String line) {
    return line.startsWith("\t")
        || (FRAME_LINE.matcher(line).matches()
            && ScriptHeader.parseTimed(line) == null
            && line.indexOf(": ") < 0);
  }

  private static boolean isSourceLine(String line) {
    return line.length() > 2
        && line.startsWith("  ")
        && line.charAt(2) != ' '
        && ScriptHeader.parseTimed(line) == null;
  }

  /** Any short text passes for a command alone, so such a sample counts only if it has frames. */
  private static boolean isPlausible(ScriptHeader header, String line) {
    return header.time() != 0
        || header.thread().tid() != -1
        || !header.rest().isEmpty()
        || !line.strip().contains(" ");
  }

  private void addSourceLine(String position) {
    if (chain.isEmpty()) {
      ownSourceLine = position;
    } else {
      chain.add(chain.removeLast().at(position));
    }
  }

  private void endSample() {
    if (header != null && chain.isEmpty()) {
      ScriptFrame own = ScriptFrame.parse(withoutBranches(header.rest()));
      if (own != null || header.time() != 0) {
        chain.add(own == null ? NO_FRAME : ownSourceLine == null ? own : own.at(ownSourceLine));
      }
    }
    if (header != null && !chain.isEmpty()) {
      add(header, profiles.computeIfAbsent(header.event(), _ -> new StackProfile.Builder()));
    }
    header = null;
    ownSourceLine = null;
    chain.clear();
  }

  private static String withoutBranches(String rest) {
    int branches = rest.indexOf(" 0x");
    return branches < 0 ? rest : rest.substring(0, branches).strip();
  }

  private void add(ScriptHeader sample, StackProfile.Builder profile) {
    IntArrayList stack = IntArrayList.from(profile.thread(sample.thread()));
    List<Frame> frames = new ArrayList<>();
    for (int i = 0; i < chain.size(); i++) {
      ScriptFrame frame = chain.get(i);
      frames.add(frame.frame());
      if (!frame.frame().inlined()
          || i + 1 == chain.size()
          || chain.get(i + 1).address() != frame.address()) {
        stack.add(
            profile.location(new Location(frame.file(), frame.address(), List.copyOf(frames))));
        frames.clear();
      }
    }
    int number = profile.add(stack.buffer, stack.size(), 1, sample.period());
    profile.addTime(sample.time(), number, 1, sample.period());
    hasPeriods |= sample.period() != 1;
  }
}
