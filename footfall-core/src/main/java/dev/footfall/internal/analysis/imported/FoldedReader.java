package dev.footfall.internal.analysis.imported;

import static dev.footfall.internal.analysis.imported.ImportedSamples.ABSENT;

import com.carrotsearch.hppc.IntArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.StackLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lines of {@code root;...;leaf WEIGHT}, which may start with a thread's name. */
public final class FoldedReader {
  private static final Pattern POSITION = Pattern.compile(" \\(([^()]+):([0-9]{1,9})\\)$");
  private static final int SUFFIX_LENGTH = "_[i]".length();
  private static final int LINES_TO_RECOGNIZE = 200;

  private final ImportedSamples samples;
  private final Map<String, Integer> locations = new HashMap<>();

  private FoldedReader(Bytes text) {
    samples = new ImportedSamples(text);
  }

  /** Many texts have lines that end in a number, so it takes stacks among them, or nothing else. */
  public static boolean recognizes(Bytes text) {
    int all = 0;
    int stacks = 0;
    int loneNames = 0;
    for (Lines lines = new Lines(text); all < LINES_TO_RECOGNIZE && lines.next(); ) {
      String line = lines.text().strip();
      int weight = FoldedWeights.start(line);
      if (weight > 0 && !line.startsWith("# ")) {
        String stack = line.substring(0, weight).strip();
        stacks += stack.contains(";") || stack.endsWith("]") ? 1 : 0;
        boolean isName = !stack.contains(" ") && !stack.endsWith(":") && !stack.contains(";");
        loneNames += isName && FoldedWeights.start("x " + stack) < 0 ? 1 : 0;
        all++;
      } else if (!line.startsWith("#")) {
        all++;
      }
    }
    return stacks > 0 ? 4 * (stacks + loneNames) >= all : all > 0 && loneNames == all;
  }

  public static ImportedSamples read(Bytes text, Diagnostics diagnostics) {
    FoldedRoots roots = new FoldedRoots();
    FoldedWeights weights = new FoldedWeights();
    List<String> stacks = new ArrayList<>();
    BadLines skipped = new BadLines();
    for (Lines lines = new Lines(text); lines.next(); ) {
      String line = lines.text().strip();
      int weight = FoldedWeights.start(line);
      if (weight > 0 && !line.startsWith("# ")) {
        requireDepth(line, lines);
        stacks.add(line.substring(0, weight).strip());
        weights.add(line.substring(weight));
      } else if (!line.startsWith("#")) {
        skipped.add(lines.start());
      }
    }
    skipped.report(text, "not a folded stack and its weight", diagnostics);
    dropEarlierWeights(text.name(), stacks, diagnostics);
    stacks.forEach(roots::add);
    boolean hasThreads = roots.areThreads();

    FoldedReader reader = new FoldedReader(text);
    int event = reader.samples.event(weights.settle(text.name(), diagnostics));
    for (int i = 0; i < stacks.size(); i++) {
      if (weights.weight(i) > 0) {
        reader.add(event, stacks.get(i), hasThreads, weights.samples(i), weights.weight(i));
      }
    }
    return reader.samples;
  }

  private static void requireDepth(String line, Lines source) {
    if (line.length() > StackLimits.MOST_FRAMES
        && line.chars().filter(c -> c == ';').count() > StackLimits.MOST_FRAMES) {
      throw new FootfallException(source.place() + ": " + StackLimits.TOO_DEEP);
    }
  }

  /** The input of a differential flame graph has two weights on a line, the later one last. */
  private static void dropEarlierWeights(
      String input, List<String> stacks, Diagnostics diagnostics) {
    int withTwo = 0;
    for (String stack : stacks) {
      withTwo += FoldedWeights.start(stack) > 0 ? 1 : 0;
    }
    if (2 * withTwo > stacks.size()) {
      diagnostics.note(input + ": its lines have two weights, as in a diff; the second is read");
      stacks.replaceAll(stack -> {
        int weight = FoldedWeights.start(stack);
        return weight > 0 ? stack.substring(0, weight).strip() : stack;
      });
    }
  }

  private void add(int event, String stack, boolean hasThreads, long count, long weight) {
    String[] parts = stack.split(";", -1);
    // A lone name is a function, in a thread with no name.
    int firstFrame = hasThreads && parts.length > 1 ? 1 : 0;
    IntArrayList path = new IntArrayList(parts.length);
    for (int end = parts.length; end > firstFrame; ) {
      int host = end - 1;
      while (host > firstFrame && parts[host].endsWith("_[i]")) {
        host--;
      }
      List<String> chain = Arrays.asList(parts).subList(host, end);
      path.add(
          locations.computeIfAbsent(
              chain.size() == 1 ? parts[host] : String.join(";", chain),
              _ -> samples.location(toLocation(chain))));
      end = host;
    }
    int thread = samples.thread(new ThreadLabel(ABSENT, ABSENT, firstFrame == 0 ? "" : parts[0]));
    samples.add(event, thread, samples.stack(path), ABSENT, ABSENT, count, weight);
  }

  /** A function, followed by those that were inlined in it. */
  private static Location toLocation(List<String> chain) {
    String host = chain.getFirst();
    CodeKind kind =
        host.endsWith("_[k]")
            ? CodeKind.KERNEL
            : isGenerated(host) ? CodeKind.JIT : CodeKind.NATIVE;
    return new Location(
        new CodeFile(ImportedFrames.UNKNOWN, null, kind),
        0,
        chain.reversed().stream().map(FoldedReader::toFrame).toList());
  }

  /** async-profiler has a suffix for each tier: 0 for the interpreter, 1 for the first compiler. */
  static boolean isGenerated(String text) {
    return text.endsWith("_[j]") || text.endsWith("_[1]") || text.endsWith(Frame.INTERPRETED);
  }

  private static Frame toFrame(String text) {
    Frame frame = toCompiledFrame(text);
    return text.endsWith(Frame.INTERPRETED) ? frame.asInterpreted() : frame;
  }

  private static Frame toCompiledFrame(String text) {
    boolean inlined = text.endsWith("_[i]");
    boolean hasSuffix = inlined || text.endsWith("_[k]") || isGenerated(text);
    String name = text.substring(0, text.length() - (hasSuffix ? SUFFIX_LENGTH : 0));
    Matcher position = POSITION.matcher(name);
    if (!position.find()) {
      return new Frame(name, name, null, 0, inlined);
    }
    String function = name.substring(0, position.start());
    return new Frame(
        function, function, position.group(1), Integer.parseInt(position.group(2)), inlined);
  }
}
