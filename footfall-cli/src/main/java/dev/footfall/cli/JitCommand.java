package dev.footfall.cli;

import dev.footfall.agent.JitFormat;
import dev.footfall.jit.JitCode;
import dev.footfall.jit.JitDumpReader;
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

    @Parameters(
        paramLabel = "DUMP",
        description = "A perf jitdump, an OProfile dump or a perf map; - is standard input.")
    Path input = Path.of("-");

    @Mixin OutputFlag output = new OutputFlag();

    final JitCode read(JitDumpReader reader, @Nullable String time) {
      JitCode code = reader.read(input);
      return time == null ? code : UsageException.about("--time", () -> code.at(time));
    }

    final void refuseTerminal(Console console) {
      if (isStandardOutput(output.file) && console.isOutputTerminal()) {
        throw new UsageException("the result is binary; give -o FILE");
      }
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
      JitCode code = read(new JitDumpReader().lines(!noLines), time);
      writeResult(console, output.file, code::writeListing, code::writeListing);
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
      JitCode code = read(new JitDumpReader(), time);
      writeResult(console, output.file, code::writeElf, code::writeElf);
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
    int pid;

    @Override
    int run(Console console) {
      JitFormat named = format == null ? null : formatNamed(format);
      JitCode code = new JitDumpReader().pid(pid).read(input);
      JitFormat target = named != null ? named : impliedFormat(code);
      if (target != JitFormat.PERF_MAP) {
        refuseTerminal(console);
      }
      writeResult(console, output.file, target, code::write, code::write);
      return Main.DONE;
    }

    private JitFormat impliedFormat(JitCode code) {
      if (output.file != null && output.file.toString().endsWith(".map")) {
        return JitFormat.PERF_MAP;
      }
      return code.format() == JitFormat.PERF_JITDUMP
          ? JitFormat.OPROFILE_DUMP
          : JitFormat.PERF_JITDUMP;
    }

    private static JitFormat formatNamed(String name) {
      return switch (name.toLowerCase(Locale.ROOT)) {
        case "perf", "jitdump" -> JitFormat.PERF_JITDUMP;
        case "oprofile" -> JitFormat.OPROFILE_DUMP;
        case "map", "perf-map" -> JitFormat.PERF_MAP;
        default ->
            throw new UsageException("--format: '" + name + "' is not perf, oprofile or map");
      };
    }
  }
}
