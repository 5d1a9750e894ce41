package dev.footfall.internal.analysis.pgo.counting;

import dev.footfall.internal.analysis.pgo.binary.VirtualCalls;
import dev.footfall.internal.analysis.pgo.binary.VtableLoad;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.branches.BranchCounts;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.model.branches.VirtualCall;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says how much of the input went into a profile, and whether that was enough. */
public final class Verdict {
  /** The mean count that the lines of hot functions should reach. It is llvm-profgen's figure. */
  private static final double ENOUGH = 50;

  /** Lua passes this with about 100 bursts, which is where its gain levels off. */
  private static final double ENOUGH_AGREEMENT = 0.75;

  /** Fewer can agree and all miss a phase: these miss one of 3% of the time once in 20 runs. */
  private static final int FEWEST_SAMPLES = 100;

  private static final double HOT_SHARE = 0.99;
  private static final int CALLS_TO_SHOW = 3;
  private static final int TYPES_TO_SHOW = 3;

  /** The sum of some counts, and how many they are. */
  private record Weight(double sum, long items) {
    double mean() {
      return sum / items;
    }
  }

  private final BinaryCounts counts;
  private final List<VtableLoad> loads;
  private final Binary binary;

  public Verdict(BinaryCounts counts, List<VtableLoad> loads, Binary binary) {
    this.counts = counts;
    this.loads = loads;
    this.binary = binary;
  }

  public List<String> lines(@Nullable SourceProfile profile, BranchCounts executed) {
    List<String> lines = new ArrayList<>();
    if (counts.samples > 0) {
      lines.add(samples());
    } else if (!counts.branches.isEmpty()) {
      lines.add("used the counts of " + Text.count(counts.branches.ranges().size(), "range"));
    }
    if (counts.bogusRecords > 0) {
      lines.add(
          "dropped "
              + Text.count(counts.bogusRecords, "bogus record")
              + " that the code rules out");
    }
    if (counts.loadSamples > 0) {
      addLoads(lines);
    }
    if (counts.halves.samples > 0 && !counts.traced) {
      lines.add(sufficiency(counts.halves));
    } else if (!executed.isEmpty()) {
      lines.add(sufficiency(profile == null ? weights(executed) : weights(profile)));
    }
    return lines;
  }

  private String samples() {
    StringBuilder text = new StringBuilder("used ").append(Text.grouped(counts.used()));
    text.append(" of ").append(Text.count(counts.samples, "sample"));
    text.append(" (").append(Text.percent(counts.used(), counts.samples)).append(')');
    String separator = "; dropped ";
    for (BinaryCounts.Drop why : BinaryCounts.Drop.values()) {
      if (counts.dropped(why) > 0) {
        text.append(separator).append(Text.grouped(counts.dropped(why)));
        text.append(' ').append(why.reason);
        separator = ", ";
      }
    }
    return text.toString();
  }

  private void addLoads(List<String> lines) {
    long read = 0;
    for (VtableLoad load : loads) {
      read = PairCounts.sum(read, load.count());
    }
    lines.add(
        Text.grouped(read)
            + " of "
            + Text.count(counts.loadSamples, "load sample")
            + " read a vtable of the binary");
    List<VirtualCall> calls = VirtualCalls.of(loads, binary);
    for (VirtualCall call : calls.subList(0, Math.min(CALLS_TO_SHOW, calls.size()))) {
      List<String> types = new ArrayList<>();
      for (VirtualCall.Type type :
          call.types().subList(0, Math.min(TYPES_TO_SHOW, call.types().size()))) {
        types.add(type.name() + " " + Text.percent(type.loads(), call.loads()));
      }
      lines.add(
          "virtual call at " + Text.baseName(call.position()) + ": " + String.join(", ", types));
    }
  }

  static String sufficiency(Halves halves) {
    double agreement = halves.agreement();
    // What two halves do not share shrinks with the root of their size.
    double forAgreement = Math.pow((1 - agreement) / (1 - ENOUGH_AGREEMENT), 2);
    return advice(Math.max(forAgreement, (double) FEWEST_SAMPLES / halves.samples))
        + (" (two halves of them agree in " + (int) (100 * agreement) + "% of their counts)");
  }

  private static String advice(double factor) {
    return factor <= 1
        ? "there are enough samples"
        : "there are too few samples for the best result; record about "
            + Text.grouped((long) Math.ceil(factor))
            + " times as many";
  }

  /**
   * For counts that did not come in branch stacks. It goes by the sparsest of the functions that
   * together have nearly all the counts.
   */
  private static String sufficiency(List<Weight> weights) {
    weights.removeIf(weight -> weight.sum == 0);
    weights.sort((a, b) -> Double.compare(b.mean(), a.mean()));
    double left = 0;
    for (Weight weight : weights) {
      left += HOT_SHARE * weight.sum;
    }
    double density = 0;
    for (int i = 0; i < weights.size() && left > 0; i++) {
      left -= weights.get(i).sum;
      density = weights.get(i).mean();
    }
    return advice(density == 0 ? ENOUGH : ENOUGH / density);
  }

  private static List<Weight> weights(SourceProfile profile) {
    List<Weight> weights = new ArrayList<>();
    for (FunctionCounts function : profile.functions()) {
      double[] sumAndItems = new double[2];
      function.forEachInstance(instance -> {
        for (FunctionCounts.Site site : instance.sites()) {
          if (site.hasCount()) {
            sumAndItems[0] += (double) site.count();
            sumAndItems[1]++;
          }
        }
      });
      weights.add(new Weight(sumAndItems[0], (long) sumAndItems[1]));
    }
    return weights;
  }

  /** Where no lines were looked up, each range stands for itself. */
  private static List<Weight> weights(BranchCounts executed) {
    List<Weight> weights = new ArrayList<>();
    executed.ranges().forEach((_, _, count) -> weights.add(new Weight((double) count, 1)));
    return weights;
  }
}
