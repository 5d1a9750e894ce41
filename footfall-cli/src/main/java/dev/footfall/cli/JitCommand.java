package dev.footfall.cli;

import dev.footfall.agent.JitFormat;
import dev.footfall.jit.JitCode;
import dev.footfall.jit.JitDumpReader;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

final class JitCommand extends Subcommand {
  private static final String TIME_HELP =
      "Only the code that was live at TIME: seconds as 'jit list' shows them,"
          + " +SECONDS from the first record, or 'end'.";

  JitCommand() {
    super("jit", "List a JIT dump or perf map, turn it into an ELF file, or convert it.");
    examples(
        "  footfall jit list jit-1234.dump --time +0.5",
        "  footfall jit elf jit-1234.dump -o code.elf",
        "  footfall jit convert 1234.dump -o perf-1234.map");
    subcommands(new Listing(), new Elf(), new Convert());
  }

  @Override
  int run(Console console) {
    throw new UsageException("say what to do with the dump: list, elf or convert");
  }

  /** What the three have in common: a dump to read and a place to write. */
  abstract static class OnDump extends Subcommand {
    final Flag<Path> input =
        requiredOperand(
            Path.class,
            "DUMP",
            "A perf jitdump, an OProfile dump or a perf map; - is standard input.");

    final OutputFlag output = include(new OutputFlag());

    OnDump(String name, String description) {
      super(name, description);
    }

    final JitCode read(JitDumpReader reader, @Nullable String time) {
      JitCode code = reader.read(input.get());
      return time == null ? code : UsageException.about("--time", () -> code.at(time));
    }

    final void refuseTerminal(Console console) {
      if (isStandardOutput(output.file.get()) && console.isOutputTerminal()) {
        throw new UsageException("the result is binary; give -o FILE");
      }
    }
  }

  static final class Listing extends OnDump {
    private final Flag<@Nullable String> time =
        option("--time").label("TIME").help(TIME_HELP).value(String.class);

    private final Flag<Boolean> noLines =
        option("--no-lines").help("Leave the line tables out.").asSwitch();

    Listing() {
      super("list", "Show a dump's records, or its live code at a given time.");
      examples("  footfall jit list jit-1234.dump", "  footfall jit list 1234.dump --time end");
    }

    @Override
    int run(Console console) {
      JitCode code = read(new JitDumpReader().lines(!noLines.get()), time.get());
      writeResult(console, output.file.get(), code::writeListing, code::writeListing);
      return Main.DONE;
    }
  }

  static final class Elf extends OnDump {
    private final Flag<@Nullable String> time =
        option("--time").label("TIME").help(TIME_HELP).value(String.class);

    Elf() {
      super("elf", "Write one ELF file with the code, symbols and lines, for objdump and gdb.");
      examples("  footfall jit elf jit-1234.dump -o code.elf && objdump -dl code.elf");
    }

    @Override
    int run(Console console) {
      refuseTerminal(console);
      JitCode code = read(new JitDumpReader(), time.get());
      writeResult(console, output.file.get(), code::writeElf, code::writeElf);
      return Main.DONE;
    }
  }

  static final class Convert extends OnDump {
    private final Flag<@Nullable String> format =
        option("--format", "--to")
            .label("FORMAT")
            .help(
                "perf, oprofile or map (default: map if -o ends in .map, else the other dump format).")
            .value(String.class);

    private final Flag<Integer> pid =
        option("--pid")
            .label("PID")
            .help("The process that a perf jitdump names (default: from DUMP, or its name).")
            .value(Integer.class, 0);

    Convert() {
      super("convert", "Turn either dump format into the other, or into a perf map.");
      examples(
          "  footfall jit convert 1234.dump -o jit-1234.dump",
          "  footfall jit convert jit-1234.dump --format map");
    }

    @Override
    int run(Console console) {
      JitFormat named = format.get() == null ? null : formatNamed(format.get());
      JitCode code = new JitDumpReader().pid(pid.get()).read(input.get());
      JitFormat target = named != null ? named : impliedFormat(code);
      if (target != JitFormat.PERF_MAP) {
        refuseTerminal(console);
      }
      writeResult(console, output.file.get(), target, code::write, code::write);
      return Main.DONE;
    }

    private JitFormat impliedFormat(JitCode code) {
      if (output.file.get() != null && output.file.get().toString().endsWith(".map")) {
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
