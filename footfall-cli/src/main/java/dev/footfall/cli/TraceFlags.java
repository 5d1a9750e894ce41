package dev.footfall.cli;

import dev.footfall.internal.analysis.trace.TraceOptions;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.TraceConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a raw processor trace does not: its code and its processor. */
final class TraceFlags {
  private static final long LARGEST_TICKS = 0xffff_ffffL;
  private static final int LARGEST_BYTE = 0xff;

  /** In the order of the command line, since later code lies over earlier. */
  private final List<TraceOptions.Code> code = new ArrayList<>();

  @Option(
      names = "--cpu",
      paramLabel = "FAMILY/MODEL",
      description = "Work around this processor's errata, or 'none'.")
  @Nullable String cpu;

  @Option(
      names = "--tsc-ratio",
      paramLabel = "EBX/EAX",
      description = "TSC ticks to crystal ticks, from CPUID 0x15, to use MTC packets.")
  @Nullable String tscRatio;

  @Option(
      names = "--mtc-period",
      paramLabel = "N",
      description = "The mtc_period that the trace was recorded with (default: 3).")
  @Nullable Integer mtcPeriod;

  @Option(
      names = "--nominal-ratio",
      paramLabel = "N",
      description = "The maximum non-turbo ratio, to use CYC packets from the start.")
  @Nullable Integer nominalRatio;

  @Option(
      names = "--filter",
      paramLabel = "FIRST-LAST",
      description = "An address filter that the trace was recorded with.")
  List<String> filters = new ArrayList<>();

  @Option(
      names = "--elf",
      paramLabel = "FILE[@BIAS]",
      description = "An ELF file that ran, BIAS bytes above its link-time addresses.")
  void elf(String value) {
    int at = value.lastIndexOf('@');
    boolean biased = at > 0 && !Files.exists(Path.of(value));
    code.add(
        biased
            ? new TraceOptions.Elf(
                Path.of(value.substring(0, at)), number("--elf", value.substring(at + 1)))
            : new TraceOptions.Elf(Path.of(value), 0));
  }

  @Option(
      names = "--raw",
      paramLabel = "FILE@ADDRESS",
      description = "A file of machine code that ran at ADDRESS.")
  void raw(String value) {
    int at = value.lastIndexOf('@');
    if (at <= 0) {
      throw new UsageException("--raw: '" + value + "' is not FILE@ADDRESS");
    }
    code.add(
        new TraceOptions.Raw(
            Path.of(value.substring(0, at)), number("--raw", value.substring(at + 1))));
  }

  TraceOptions options() {
    List<TraceConfig.AddressRange> ranges = new ArrayList<>();
    for (String filter : filters) {
      long[] ends = numbers("--filter", filter, "-", 2, -1);
      ranges.add(new TraceConfig.AddressRange(ends[0], ends[1]));
    }
    return new TraceOptions(code, errata(), rates(), ranges, null);
  }

  private @Nullable Set<Erratum> errata() {
    if (cpu == null || cpu.equals("none")) {
      return cpu == null ? null : Set.of();
    }
    long[] id = numbers("--cpu", cpu, "/", 3, LARGEST_BYTE); // a stepping may follow
    return Erratum.of((int) id[0], (int) id[1]);
  }

  private TraceConfig.@Nullable Rates rates() {
    if (tscRatio == null && mtcPeriod == null && nominalRatio == null) {
      return null;
    }
    if (mtcPeriod != null && tscRatio == null) {
      throw new UsageException("--mtc-period needs --tsc-ratio");
    }
    long[] ratio =
        tscRatio == null ? new long[2] : numbers("--tsc-ratio", tscRatio, "/", 2, LARGEST_TICKS);
    int period = mtcPeriod == null ? TraceConfig.Rates.USUAL_MTC_PERIOD : mtcPeriod;
    int nominal = nominalRatio == null ? 0 : nominalRatio;
    requireAtMost("--mtc-period", period, TraceConfig.Rates.LONGEST_MTC_PERIOD);
    requireAtMost("--nominal-ratio", nominal, LARGEST_BYTE);
    return new TraceConfig.Rates(period, ratio[0], ratio[1], nominal);
  }

  /** From two to {@code most} numbers, none above {@code largest}. */
  private static long[] numbers(
      String option, String text, String separator, int most, long largest) {
    String[] parts = text.split(separator, -1);
    if (parts.length < 2 || parts.length > most) {
      throw new UsageException(
          option + ": '" + text + "' is not two numbers with '" + separator + "' between");
    }
    long[] values = new long[parts.length];
    for (int i = 0; i < parts.length; i++) {
      values[i] = number(option, parts[i]);
      requireAtMost(option, values[i], largest);
    }
    return values;
  }

  private static void requireAtMost(String option, long value, long largest) {
    if (Long.compareUnsigned(value, largest) > 0) {
      throw new UsageException(option + ": " + value + " is not from 0 to " + largest);
    }
  }

  private static long number(String option, String text) {
    try {
      if (text.startsWith("-")) {
        return Long.decode(text);
      }
      boolean hex = text.startsWith("0x") || text.startsWith("0X");
      return hex ? Long.parseUnsignedLong(text.substring(2), 16) : Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      throw new UsageException(option + ": '" + text + "' is no number; write hexadecimal with 0x");
    }
  }
}
