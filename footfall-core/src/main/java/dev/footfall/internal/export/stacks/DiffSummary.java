package dev.footfall.internal.export.stacks;

import dev.footfall.ComparisonBasis;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.report.Comparison;
import dev.footfall.internal.model.stacks.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Puts a comparison's answer into words, for every format. */
public final class DiffSummary {
  private DiffSummary() {}

  /** The answer in one line, with the name of a function left as it is. */
  public static String verdict(Comparison comparison) {
    Comparison.Verdict verdict = comparison.verdict();
    if (verdict.obstacle() != null) {
      return "cannot be judged: " + verdict.obstacle();
    }
    if (verdict.growth() != 0) {
      String direction = verdict.growth() > 0 ? "more costly by " : "less costly by ";
      return direction + percent(Math.abs(verdict.growth())) + where(comparison);
    }
    if (comparison.changes().stream().anyMatch(Comparison.Change::isReal)) {
      return "cost moved between functions, and the whole did not change beyond noise";
    }
    return isInDoubt(comparison)
        ? "no function changed beside the others; whether all changed alike cannot be judged"
        : "no change beyond noise";
  }

  /** The {@link #verdict}, and then its {@link #context}. */
  public static List<String> lines(Comparison comparison) {
    List<String> lines = new ArrayList<>(List.of(verdict(comparison)));
    lines.addAll(context(comparison));
    return lines;
  }

  /** What a reader must know to read the figures. */
  static List<String> context(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    lines.add(describe(comparison.before()) + " -> " + describe(comparison.after()));
    lines.add(basis(comparison));
    if (comparison.verdict().obstacle() == null) {
      lines.add(sensitivity(comparison));
    }
    List<Comparison.Change> real =
        comparison.changes().stream()
            .filter(change -> change.self().real() || change.isCause())
            .toList();
    if (!real.isEmpty()) {
      long slower = real.stream().filter(change -> change.verdict().endsWith("slower")).count();
      lines.add(Text.count(slower, "function") + " slower, " + (real.size() - slower) + " faster");
    }
    return lines;
  }

  static String percent(double percent) {
    return String.format(Locale.ROOT, "%.2f%%", percent);
  }

  static String signed(double percent) {
    return String.format(Locale.ROOT, "%+.2f%%", Math.abs(percent) < 0.005 ? 0 : percent);
  }

  /** Whether so much was put down to the machine that a user may care if it was the program. */
  private static boolean isInDoubt(Comparison comparison) {
    double shared = 100 * Math.abs(comparison.scale() - 1);
    return comparison.basis() != ComparisonBasis.SHARE
        && shared > Math.max(2, comparison.verdict().leastLocal());
  }

  private static String where(Comparison comparison) {
    double growth = comparison.verdict().growth();
    for (Comparison.Change change : comparison.changes()) {
      if (change.isReal() && change.verdict().endsWith(growth > 0 ? "slower" : "faster")) {
        return ", most of all in " + change.function();
      }
    }
    return ", spread over many functions";
  }

  private static String basis(Comparison comparison) {
    Metric metric = comparison.profile().metric();
    String whole =
        "whole weight"
            + (metric.unit().equals(Metric.COUNT)
                ? ""
                : " of " + metric.event() + " in " + metric.unit())
            + (" "
                + signed(100 * comparison.after().weight() / comparison.before().weight() - 100));
    String shared = signed(100 * comparison.scale() - 100);
    String machine =
        shared.equals(signed(0))
            ? ""
            : ", with " + shared + " put down to the machine and taken out";
    return switch (comparison.basis()) {
      case SAME_WORK -> "compared as the same work: " + whole + machine;
      case UNIT_OF_WORK -> "compared by cost for each unit of work: " + whole + machine;
      case SHARE ->
          ("compared by share: " + whole + ", with " + shared)
              + " put down to the amount of work and taken out";
    };
  }

  private static String sensitivity(Comparison comparison) {
    Comparison.Verdict verdict = comparison.verdict();
    String local =
        String.format(
            Locale.ROOT,
            "these runs would show about %.1f%% more in one function",
            verdict.leastLocal());
    if (comparison.basis() == ComparisonBasis.SHARE) {
      return local + ", and nothing that all functions share";
    }
    boolean isRepeated = Math.min(comparison.before().runs(), comparison.after().runs()) > 1;
    return String.format(Locale.ROOT, "%s, or %.1f%% in all alike", local, verdict.leastShared())
        + (isRepeated ? "" : "; repeated runs (--before, --after) can show a smaller growth");
  }

  private static String describe(Comparison.Side side) {
    return side.name() + " (" + Text.count(side.samples(), "sample") + ")";
  }
}
