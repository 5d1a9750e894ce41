package dev.footfall.internal.analysis.imported;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.BadLines;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Lines;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lines of {@code comm;root;...;leaf WEIGHT}. */
final class FoldedReader {
  private static final Pattern WEIGHT = Pattern.compile("[0-9]{1,18}(\\.[0-9]*)?");
  private static final Pattern POSITION = Pattern.compile(" \\(([^()]+):([0-9]{1,9})\\)$");
  private static final int SUFFIX_LENGTH = "_[i]".length();

  /** Weights that are all at least this large are taken for periods rather than sample counts. */
  private static final long LEAST_PERIOD = 10_000;

  private final StackProfile.Builder profile = new StackProfile.Builder();
  private final Map<String, Integer> locations = new HashMap<>();
  private final List<int[]> stacks = new ArrayList<>();
  private final LongArrayList weights = new LongArrayList();

  private FoldedReader() {}

  static boolean isFoldedLine(String line) {
    int start = weightStart(line);
    return start > 1 && WEIGHT.matcher(line.substring(start)).matches();
  }

  static List<StackProfile> read(Bytes text, Diagnostics diagnostics) {
    FoldedReader reader = new FoldedReader();
    BadLines skipped = new BadLines();
    for (Lines lines = new Lines(text); lines.next(); ) {
      String line = lines.text().strip();
      if (isFoldedLine(line) && !line.startsWith("# ")) {
        reader.add(line, lines);
      } else if (!line.startsWith("#")) {
        skipped.add(lines.start());
      }
    }
    skipped.report(text, "not a folded stack and its weight", diagnostics);
    long period = reader.guessPeriod();
    if (period > 1) {
      diagnostics.note(
          text.name()
              + ": folded stacks have no sample counts; a weight of "
              + Text.grouped(period)
              + " is taken as one sample");
    }
    for (int i = 0; i < reader.stacks.size(); i++) {
      long weight = reader.weights.get(i);
      reader.profile.add(
          reader.stacks.get(i), reader.stacks.get(i).length, Math.ceilDiv(weight, period), weight);
    }
    return List.of(reader.profile.build(new Metric("folded stacks", Metric.COUNT)));
  }

  private static int weightStart(String line) {
    return Math.max(line.lastIndexOf(' '), line.lastIndexOf('\t')) + 1;
  }

  private void add(String line, Lines source) {
    int start = weightStart(line);
    String number = line.substring(start);
    long weight =
        number.contains(".") ? Math.round(Double.parseDouble(number)) : Long.parseLong(number);
    String[] parts = line.substring(0, start).strip().split(";", StackLimits.MOST_FRAMES + 2);
    if (parts.length > StackLimits.MOST_FRAMES + 1) {
      throw new FootfallException(source.place() + ": " + StackLimits.TOO_DEEP);
    }
    // A lone name is a function, in a thread with no name.
    int firstFrame = parts.length == 1 ? 0 : 1;
    IntArrayList stack =
        IntArrayList.from(profile.thread(new ThreadLabel(-1, -1, firstFrame == 0 ? "" : parts[0])));
    for (int end = parts.length; end > firstFrame; ) {
      int host = end - 1;
      while (host > firstFrame && parts[host].endsWith("_[i]")) {
        host--;
      }
      List<String> chain = List.of(parts).subList(host, end);
      stack.add(
          locations.computeIfAbsent(
              String.join(";", chain), _ -> profile.location(toLocation(chain))));
      end = host;
    }
    if (weight > 0) {
      stacks.add(stack.toArray());
      weights.add(weight);
    }
  }

  /** A function, followed by those that were inlined in it. */
  private static Location toLocation(List<String> chain) {
    String host = chain.getFirst();
    CodeKind kind =
        host.endsWith("_[k]")
            ? CodeKind.KERNEL
            : host.endsWith("_[j]") ? CodeKind.JIT : CodeKind.NATIVE;
    return new Location(
        new CodeFile("[unknown]", null, kind),
        0,
        chain.reversed().stream().map(FoldedReader::toFrame).toList());
  }

  private static Frame toFrame(String text) {
    boolean inlined = text.endsWith("_[i]");
    boolean hasSuffix = inlined || text.endsWith("_[k]") || text.endsWith("_[j]");
    String name = text.substring(0, text.length() - (hasSuffix ? SUFFIX_LENGTH : 0));
    Matcher position = POSITION.matcher(name);
    if (!position.find()) {
      return new Frame(name, name, null, 0, inlined);
    }
    String function = name.substring(0, position.start());
    return new Frame(
        function, function, position.group(1), Integer.parseInt(position.group(2)), inlined);
  }

  /**
   * A fixed period divides every weight. With a varying one, the lightest stacks had one sample.
   */
  private long guessPeriod() {
    long[] sorted = weights.toArray();
    Arrays.sort(sorted);
    BigInteger divisor = BigInteger.ZERO;
    for (long weight : sorted) {
      divisor = divisor.gcd(BigInteger.valueOf(weight));
    }
    if (divisor.longValue() >= LEAST_PERIOD) {
      return divisor.longValue();
    }
    long light = sorted.length == 0 ? 1 : sorted[sorted.length / 4];
    return light >= LEAST_PERIOD ? light : 1;
  }
}
