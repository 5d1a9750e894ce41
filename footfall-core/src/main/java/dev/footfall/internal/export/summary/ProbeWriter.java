package dev.footfall.internal.export.summary;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.export.encoding.TextTable;
import dev.footfall.internal.model.Histogram;
import dev.footfall.internal.model.ProbeSummary;
import dev.footfall.internal.model.ProbeSummary.Doubt;
import dev.footfall.internal.model.ProbeSummary.Latency;
import dev.footfall.internal.model.ProbeSummary.Share;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Prints what probes saw: their hits, and then each one's functions, arguments and latency. */
public final class ProbeWriter {
  private static final int MAX_VALUES = 10;
  private static final int BAR_WIDTH = 40;
  private static final int STEP = 1000;
  private static final List<String> UNITS = List.of("ns", "us", "ms", "s");
  private static final MathContext DIGITS = new MathContext(3);

  private ProbeWriter() {}

  public static void write(List<ProbeSummary> probes, OutputStream out) throws IOException {
    TextTable table = new TextTable(1).row("Hits", "Probe", "Spec");
    probes.forEach(probe -> table.row(count(probe), probe.name(), probe.spec()));
    table.writeTo(out);
    for (ProbeSummary probe : probes) {
      for (Doubt doubt : probe.doubts()) {
        out.write('\n');
        TextTable.line(
            out,
            probe.name()
                + " may have had "
                + (doubt.mayBeTooLow() ? "more" : "fewer")
                + " hits: "
                + doubt.reason());
      }
    }
    for (ProbeSummary probe : probes) {
      shares(probe.name() + ", by function:", probe.functions(), Integer.MAX_VALUE, out);
      shares(probe.name() + ", by arguments:", probe.arguments(), MAX_VALUES, out);
      if (probe.latency() != null) {
        latency(probe, probe.latency(), out);
      }
    }
  }

  private static String count(ProbeSummary probe) {
    boolean mayBeMore = probe.doubts().stream().anyMatch(Doubt::mayBeTooLow);
    boolean mayBeFewer = !probe.doubts().stream().allMatch(Doubt::mayBeTooLow);
    return (mayBeMore && mayBeFewer ? "~" : mayBeMore ? ">=" : mayBeFewer ? "<=" : "")
        + probe.hits();
  }

  private static void shares(String heading, List<Share> shares, int limit, OutputStream out)
      throws IOException {
    if (shares.isEmpty()) {
      return;
    }
    out.write('\n');
    TextTable.line(out, heading);
    TextTable table = new TextTable(2);
    shares.stream()
        .limit(limit)
        .forEach(share -> table.row("", Long.toString(share.hits()), share.label()));
    long rest = shares.stream().skip(limit).mapToLong(Share::hits).sum();
    if (rest > 0) {
      table.row("", Long.toString(rest), "(other values; --trace shows every hit)");
    }
    table.writeTo(out);
  }

  private static void latency(ProbeSummary probe, Latency latency, OutputStream out)
      throws IOException {
    Histogram times = latency.times();
    Histogram cutShort = latency.cutShort();
    long unfinished = probe.hits() - times.count() - cutShort.count();
    out.write('\n');
    TextTable.line(
        out,
        probe.name()
            + ", latency of "
            + Text.count(times.count(), "call")
            + (unfinished > 0
                ? " (no return was seen for " + Text.grouped(unfinished) + " more):"
                : ":"));
    if (times.count() > 0) {
      TextTable.line(out, percentiles(times, ""));
      histogram(times, out);
      if (latency.ownCost() > 0) {
        TextTable.line(
            out, "  each time includes about " + time(latency.ownCost()) + " for the probes");
      }
    }
    if (cutShort.count() > 0) {
      TextTable.line(
          out,
          "  "
              + Text.count(cutShort.count(), "call")
              + " left by a tail call whose return cannot be seen without --kernel-returns:");
      TextTable.line(out, percentiles(cutShort, ">="));
    }
  }

  private static String percentiles(Histogram times, String bound) {
    StringBuilder line = new StringBuilder();
    for (int percent : new int[] {0, 50, 90, 99, 100}) {
      String name = percent == 0 ? "min" : percent == 100 ? "max" : "p" + percent;
      line.append("  " + name + " " + bound + time(times.percentile(percent)));
    }
    return line + "  mean " + bound + time(times.mean());
  }

  private static void histogram(Histogram times, OutputStream out) throws IOException {
    TextTable table = new TextTable(5);
    for (long from = Long.highestOneBit(times.percentile(0));
        from <= times.percentile(100);
        from = Math.max(1, 2 * from)) {
      long to = Math.max(1, 2 * from);
      long calls = times.countBetween(from, to);
      table.row(
          "",
          time(from),
          "to",
          time(to),
          Long.toString(calls),
          "#".repeat((int) Math.ceilDiv(calls * BAR_WIDTH, times.count())));
    }
    table.writeTo(out);
  }

  private static String time(long nanoseconds) {
    BigDecimal value = BigDecimal.valueOf(nanoseconds).round(DIGITS);
    int unit = 0;
    while (unit < UNITS.size() - 1 && value.longValue() >= STEP) {
      value = value.divide(BigDecimal.valueOf(STEP), DIGITS);
      unit++;
    }
    return value.toPlainString() + " " + UNITS.get(unit);
  }
}
