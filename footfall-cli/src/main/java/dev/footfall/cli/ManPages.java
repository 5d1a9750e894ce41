package dev.footfall.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * A step of packaging: writes footfall's man page, and one for each command from its declaration.
 */
public final class ManPages {
  private static final String OVERVIEW =
      """
      .SH NAME
      footfall \\- see where machine code runs, and make it faster
      .SH SYNOPSIS
      .B footfall
      .I COMMAND
      .RI [ OPTIONS ]
      .SH DESCRIPTION
      footfall records and reads samples, branches, Intel PT and uprobe hits.
      It gives flame graphs, disassembly, timelines and compiler profiles, for native and JIT code.
      .PP
      Results go to standard output, or to the file that \\fB\\-o\\fR names.
      Warnings go to standard error.
      """;

  private static final String CONVENTIONS =
      """
      .SH EXIT STATUS
      0 when done, 1 on failure, and 2 for wrong usage.
      A command that runs a program passes on that program's status.
      .SH ENVIRONMENT
      .TP
      .B FOOTFALL_JAVA_OPTS
      Options for footfall's JVM, such as \\-Xmx8g.
      .TP
      .B FOOTFALL_STARTUP_CACHE
      The directory of the start\\-up cache, in place of \\(ti/.cache/footfall.
      If it is empty, no cache is made.
      .TP
      .B DEBUGINFOD_URLS
      Servers to ask for binaries and debug files.
      .SH SEE ALSO
      The manual, which starts at share/doc/footfall/README.md where footfall is installed.
      """;

  private final Path directory;
  private final String date;

  private ManPages(Path directory, String date) {
    this.directory = directory;
    this.date = date;
  }

  /** The arguments are the directory to write to, and the date that the pages bear. */
  public static void main(String[] args) throws IOException {
    ManPages pages = new ManPages(Path.of(args[0]), args[1]);
    List<CommandLine> commands = Commands.parsers();
    pages.write("footfall", OVERVIEW + list(commands) + CONVENTIONS);
    for (CommandLine command : commands) {
      pages.describe(command);
    }
  }

  private void describe(CommandLine command) throws IOException {
    CommandSpec spec = command.getCommandSpec();
    String synopsis = new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF)).synopsis(0);
    StringBuilder page = new StringBuilder();
    page.append(".SH NAME\n" + escape(pageName(command) + " - " + summary(command)) + "\n");
    page.append(".SH SYNOPSIS\n" + verbatim(synopsis));
    page.append(".SH DESCRIPTION\n" + escape(summary(command)) + "\n");
    List<String> description = formatted(spec.usageMessage().description()).lines().toList();
    if (description.size() > 1) {
      page.append(".PP\n" + prose(description.subList(1, description.size())));
    }
    page.append(list(command.getSubcommands().values()));
    page.append(options(spec));
    page.append(".SH EXAMPLES\n" + verbatim(formatted(spec.usageMessage().footer())));
    page.append(".SH SEE ALSO\n.BR footfall (1)\n");
    write(pageName(command), page.toString());
    for (CommandLine subcommand : command.getSubcommands().values()) {
      describe(subcommand);
    }
  }

  private void write(String name, String body) throws IOException {
    String title = escape(name.toUpperCase(Locale.ROOT));
    String header =
        ".TH %s 1 %s \"footfall %s\"\n.nh\n.ad l\n".formatted(title, date, Main.version());
    Files.writeString(directory.resolve(name + ".1"), header + body);
  }

  private static String list(Collection<CommandLine> commands) {
    StringBuilder text = new StringBuilder(commands.isEmpty() ? "" : ".SH COMMANDS\n");
    for (CommandLine command : commands) {
      text.append(item(bold(pageName(command)) + "(1)", summary(command)));
    }
    return text.toString();
  }

  private static String options(CommandSpec command) {
    List<ArgSpec> arguments = new ArrayList<>(command.positionalParameters());
    arguments.addAll(command.options());
    StringBuilder text = new StringBuilder(".SH OPTIONS\n");
    for (ArgSpec argument : arguments) {
      if (!argument.hidden()) {
        text.append(item(heading(argument), argument.description()));
      }
    }
    return text.toString();
  }

  private static String heading(ArgSpec argument) {
    String value = "\\fI" + escape(argument.paramLabel()) + "\\fR";
    if (!(argument instanceof OptionSpec option)) {
      return argument.isMultiValue() ? value + "..." : value;
    }
    String names = bold(String.join(", ", option.names()));
    if (option.arity().max() == 0) {
      return names;
    }
    return option.arity().min() == 0 ? names + "[=" + value + "]" : names + " " + value;
  }

  private static String item(String heading, String... description) {
    return ".TP\n" + heading + "\n" + prose(List.of(description));
  }

  private static String pageName(CommandLine command) {
    return command.getCommandSpec().qualifiedName().replace(' ', '-');
  }

  private static String summary(CommandLine command) {
    return formatted(command.getCommandSpec().usageMessage().description()[0]);
  }

  /** picocli takes a command's texts for format strings. */
  private static String formatted(String... lines) {
    return String.join("\n", lines).formatted();
  }

  private static String prose(List<String> lines) {
    StringBuilder text = new StringBuilder();
    lines.forEach(line -> text.append(line.isBlank() ? ".sp" : escape(line)).append('\n'));
    return text.toString();
  }

  private static String verbatim(String text) {
    return ".nf\n" + prose(text.stripTrailing().stripIndent().lines().toList()) + ".fi\n";
  }

  private static String bold(String text) {
    return "\\fB" + escape(text) + "\\fR";
  }

  /** Keeps roff from taking a line for a request, and from setting what must be typed as ASCII. */
  private static String escape(String line) {
    String text =
        line.replace("\\", "\\e")
            .replace("-", "\\-")
            .replace("'", "\\(aq")
            .replace("`", "\\(ga")
            .replace("^", "\\(ha")
            .replace("~", "\\(ti");
    return text.startsWith(".") ? "\\&" + text : text;
  }
}
