package dev.footfall.cli;

import dev.footfall.trace.TraceReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a raw processor trace does not: its code and its processor. */
final class TraceFlags {
  private static final long LARGEST_TICKS = 0xffff_ffffL;
  private static final int LARGEST_BYTE = 0xff;

  /** In the order of the command line, since later code lies over earlier. */
  private final List<Consumer<TraceReader>> code = new ArrayList<>();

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
    Path file = Path.of(biased ? value.substring(0, at) : value);
    long bias = biased ? number("--elf", value.substring(at + 1)) : 0;
    code.add(reader -> reader.elf(file, bias));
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
    Path file = Path.of(value.substring(0, at));
    long address = number("--raw", value.substring(at + 1));
    code.add(reader -> reader.raw(file, address));
  }

  void applyTo(TraceReader reader) {
    code.forEach(section -> section.accept(reader));
    for (String filter : filters) {
      long[] ends = numbers("--filter", filter, "-", 2, -1);
      UsageException.about("--filter", () -> reader.addressFilter(ends[0], ends[1]));
    }
    if ("none".equals(cpu)) {
      reader.noErrata();
    } else if (cpu != null) {
      long[] id = numbers("--cpu", cpu, "/", 3, LARGEST_BYTE); // a stepping may follow
      reader.cpu((int) id[0], (int) id[1]);
    }
    if (tscRatio != null || mtcPeriod != null || nominalRatio != null) {
      applyClocksTo(reader);
    }
  }

  private void applyClocksTo(TraceReader reader) {
    if (mtcPeriod != null && tscRatio == null) {
      throw new UsageException("--mtc-period needs --tsc-ratio");
    }
    long[] ratio =
        tscRatio == null ? new long[2] : numbers("--tsc-ratio", tscRatio, "/", 2, LARGEST_TICKS);
    int period = mtcPeriod == null ? TraceReader.USUAL_MTC_PERIOD : mtcPeriod;
    int nominal = nominalRatio == null ? 0 : nominalRatio;
    requireAtMost("--mtc-period", period, TraceReader.LONGEST_MTC_PERIOD);
    requireAtMost("--nominal-ratio", nominal, LARGEST_BYTE);
    reader.clocks(period, ratio[0], ratio[1], nominal);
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
