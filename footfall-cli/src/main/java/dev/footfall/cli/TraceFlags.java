package dev.footfall.cli;

import dev.footfall.trace.TraceReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The options that say what a raw processor trace does not: its code and its processor. */
final class TraceFlags extends FlagGroup {
  private static final long LARGEST_TICKS = 0xffff_ffffL;
  private static final int LARGEST_BYTE = 0xff;

  /** In the order of the command line, since later code lies over earlier. */
  private final List<Consumer<TraceReader>> code = new ArrayList<>();

  final Flag<@Nullable String> cpu =
      option("--cpu")
          .label("FAMILY/MODEL")
          .help("Work around this processor's errata, or 'none'.")
          .value(String.class);

  final Flag<@Nullable String> tscRatio =
      option("--tsc-ratio")
          .label("EBX/EAX")
          .help("TSC ticks to crystal ticks, from CPUID 0x15, to use MTC packets.")
          .value(String.class);

  final Flag<@Nullable Integer> mtcPeriod =
      option("--mtc-period")
          .label("N")
          .help("The mtc_period that the trace was recorded with (default: 3).")
          .value(Integer.class);

  final Flag<@Nullable Integer> nominalRatio =
      option("--nominal-ratio")
          .label("N")
          .help("The maximum non-turbo ratio, to use CYC packets from the start.")
          .value(Integer.class);

  final List<String> filters =
      option("--filter")
          .label("FIRST-LAST")
          .help("An address filter that the trace was recorded with.")
          .list(String.class);

  TraceFlags() {
    option("--elf")
        .label("FILE[@BIAS]")
        .help("An ELF file that ran, BIAS bytes above its link-time addresses.")
        .each(String.class, this::elf);
    option("--raw")
        .label("FILE@ADDRESS")
        .help("A file of machine code that ran at ADDRESS.")
        .each(String.class, this::raw);
  }

  private void elf(String value) {
    int at = value.lastIndexOf('@');
    boolean biased = at > 0 && !Files.exists(Path.of(value));
    Path file = Path.of(biased ? value.substring(0, at) : value);
    long bias = biased ? number("--elf", value.substring(at + 1)) : 0;
    code.add(reader -> reader.elf(file, bias));
  }

  private void raw(String value) {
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
    if ("none".equals(cpu.get())) {
      reader.noErrata();
    } else if (cpu.get() != null) {
      long[] id = numbers("--cpu", cpu.get(), "/", 3, LARGEST_BYTE); // a stepping may follow
      reader.cpu((int) id[0], (int) id[1]);
    }
    if (tscRatio.get() != null || mtcPeriod.get() != null || nominalRatio.get() != null) {
      applyClocksTo(reader);
    }
  }

  private void applyClocksTo(TraceReader reader) {
    if (mtcPeriod.get() != null && tscRatio.get() == null) {
      throw new UsageException("--mtc-period needs --tsc-ratio");
    }
    long[] ratio =
        tscRatio.get() == null
            ? new long[2]
            : numbers("--tsc-ratio", tscRatio.get(), "/", 2, LARGEST_TICKS);
    int period = mtcPeriod.get() == null ? TraceReader.USUAL_MTC_PERIOD : mtcPeriod.get();
    int nominal = nominalRatio.get() == null ? 0 : nominalRatio.get();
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
