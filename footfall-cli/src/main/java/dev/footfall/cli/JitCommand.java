package dev.footfall.cli;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.jitdump.CodeHistory;
import dev.footfall.internal.jitdump.DumpConverter;
import dev.footfall.internal.jitdump.DumpFormat;
import dev.footfall.internal.jitdump.DumpListing;
import dev.footfall.internal.jitdump.JitDump;
import dev.footfall.internal.jitdump.JitElf;
import dev.footfall.internal.output.FileKind;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "jit",
    description = "List a JIT dump or perf map, turn it into an ELF file, or convert it.",
    subcommands = {JitCommand.Listing.class, JitCommand.Elf.class, JitCommand.Convert.class},
    footer = {
      "  footfall jit list jit-1234.dump --time +0.5",
      "  footfall jit elf jit-1234.dump -o code.elf",
      "  footfall jit convert 1234.dump -o perf-1234.map"
    })
final class JitCommand extends Subcommand {
  private static final String TIME_HELP =
      "Only the code that was live at TIME: seconds as 'jit list' shows them,"
          + " +SECONDS from the first record, or 'end'.";

  @Override
  int run(Console console) {
    throw new UsageException("say what to do with the dump: list, elf or convert");
  }

  /** What the three have in common: a dump to read and a place to write. */
  abstract static class OnDump extends Subcommand {
    private static final int NANOS_DIGITS = 9;

    @Parameters(
        paramLabel = "DUMP",
        description = "A perf jitdump, an OProfile dump or a perf map; - is standard input.")
    Path input = Path.of("-");

    @Mixin OutputFlag output = new OutputFlag();

    final CodeHistory read() {
      return CodeHistory.of(JitDump.read(Bytes.open(input), diagnostics), diagnostics);
    }

    final void refuseTerminal(Console console) {
      if (isStandardOutput(output.file) && console.isOutputTerminal()) {
        throw new UsageException("the result is binary; give -o FILE");
      }
    }

    final long parseTime(String text, JitDump dump) {
      if (text.equals("end")) {
        return Long.MAX_VALUE;
      }
      if (!text.matches("\\+?([0-9]{1,19}(\\.[0-9]*)?|\\.[0-9]+)")) {
        throw new UsageException("--time: '" + text + "' is not SECONDS, +SECONDS or 'end'");
      }
      BigDecimal time =
          new BigDecimal(text)
              .movePointRight(dump.clock() == JitDump.Clock.CYCLES ? 0 : NANOS_DIGITS)
              .add(BigDecimal.valueOf(text.startsWith("+") ? dump.firstTime() : 0));
      long moment = time.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
      if (dump.clock() == JitDump.Clock.NONE) {
        diagnostics.warn(input + ": has no times, so this is the code at its end");
      } else if (moment < dump.firstTime()) {
        diagnostics.warn(
            input + ": starts after that time; write +" + text + " to count from there");
      }
      return moment;
    }
  }

  @Command(
      name = "list",
      description = "Show a dump's records, or its live code at a given time.",
      footer = {"  footfall jit list jit-1234.dump", "  footfall jit list 1234.dump --time end"})
  static final class Listing extends OnDump {
    @Option(names = "--time", paramLabel = "TIME", description = TIME_HELP)
    @Nullable String time;

    @Option(names = "--no-lines", description = "Leave the line tables out.")
    boolean noLines;

    @Override
    int run(Console console) {
      CodeHistory history = read();
      Long moment = time == null ? null : parseTime(time, history.dump());
      writeResult(
          console,
          output.file,
          out -> {
            DumpListing listing = new DumpListing(history.dump(), !noLines, out);
            if (moment == null) {
              listing.writeRecords(history);
            } else {
              listing.writeLive(history.liveAt(moment));
            }
          });
      return Main.DONE;
    }
  }

  @Command(
      name = "elf",
      description = "Write one ELF file with the code, symbols and lines, for objdump and gdb.",
      footer = "  footfall jit elf jit-1234.dump -o code.elf && objdump -dl code.elf")
  static final class Elf extends OnDump {
    @Option(names = "--time", paramLabel = "TIME", description = TIME_HELP)
    @Nullable String time;

    @Override
    int run(Console console) {
      refuseTerminal(console);
      CodeHistory history = read();
      Long moment = time == null ? null : parseTime(time, history.dump());
      writeResult(
          console,
          output.file,
          FileKind.PROGRAM,
          out -> {
            if (moment == null) {
              JitElf.writeAll(history, out, diagnostics);
            } else {
              JitElf.writeLive(history, moment, out, diagnostics);
            }
          });
      return Main.DONE;
    }
  }

  @Command(
      name = "convert",
      description = "Turn either dump format into the other, or into a perf map.",
      footer = {
        "  footfall jit convert 1234.dump -o jit-1234.dump",
        "  footfall jit convert jit-1234.dump --format map"
      })
  static final class Convert extends OnDump {
    @Option(
        names = {"--format", "--to"},
        paramLabel = "FORMAT",
        description =
            "perf, oprofile or map (default: map if -o ends in .map, else the other dump format).")
    @Nullable String format;

    @Option(
        names = "--pid",
        paramLabel = "PID",
        description = "The process that a perf jitdump names (default: from DUMP, or its name).")
    int pid = DumpFormat.NO_PID;

    @Override
    int run(Console console) {
      DumpFormat named = format == null ? null : formatNamed(format);
      CodeHistory history = read();
      DumpFormat target = named != null ? named : impliedFormat(history.dump());
      if (target != DumpFormat.PERF_MAP) {
        refuseTerminal(console);
      }
      int process = pid != DumpFormat.NO_PID ? pid : impliedPid(history.dump());
      writeResult(
          console,
          output.file,
          target == DumpFormat.PERF_MAP ? FileKind.REPORT : FileKind.JIT_DUMP,
          out -> DumpConverter.convert(history, target, process, out, diagnostics));
      return Main.DONE;
    }

    private int impliedPid(JitDump dump) {
      return dump.header().pid() != DumpFormat.NO_PID || output.file == null
          ? dump.header().pid()
          : DumpFormat.pidInAnyName(String.valueOf(output.file.getFileName()));
    }

    private DumpFormat impliedFormat(JitDump dump) {
      if (output.file != null && output.file.toString().endsWith(".map")) {
        return DumpFormat.PERF_MAP;
      }
      return dump.header().format() == DumpFormat.PERF ? DumpFormat.OPROFILE : DumpFormat.PERF;
    }

    private static DumpFormat formatNamed(String name) {
      return switch (name.toLowerCase(Locale.ROOT)) {
        case "perf", "jitdump" -> DumpFormat.PERF;
        case "oprofile" -> DumpFormat.OPROFILE;
        case "map", "perf-map" -> DumpFormat.PERF_MAP;
        default ->
            throw new UsageException("--format: '" + name + "' is not perf, oprofile or map");
      };
    }
  }
}
