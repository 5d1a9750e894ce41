package dev.footfall.cli;

import dev.footfall.FootfallException;
import dev.footfall.agent.JitAgent;
import dev.footfall.agent.JitFormat;
import dev.footfall.agent.SourceLine;
import dev.footfall.internal.bytes.Zstandard;
import dev.footfall.internal.runtime.LanguageRuntime;
import dev.footfall.internal.runtime.known.Runtimes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The training run for the JVM's ahead-of-time cache. Classes that it uses are already loaded and
 * linked when a command starts, and each of the others costs most of a millisecond.
 *
 * <p>It leaves its files in the current directory, which the launcher removes. A command that
 * fails, as where the kernel forbids recording, still trains the cache as far as it gets.
 */
public final class Rehearsal {
  private static final String BUSY_SCRIPT = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done";

  private Rehearsal() {}

  /** The one argument is the examples directory. */
  public static void main(String[] args) throws IOException {
    Zstandard.keepCopy();
    for (String command : Commands.NAMES) {
      run(command + " --help");
    }
    Path example = Path.of(args[0], "recording");
    reports(example);
    recordings();
    machineCode(example.resolve("wordcount"));
    compilerProfiles(example, Path.of(args[0], "probes"));
    TraceRehearsal.run(example.resolve("wordcount"));
    run("jit list", Files.writeString(Path.of("perf-1.map"), "1000 10 f\n"));
    Runtimes.ALL.forEach(LanguageRuntime::rehearse);
  }

  private static void reports(Path example) {
    Path recording = example.resolve("perf.data");
    List<Object> symbols = List.of("--symbol-dir", example);
    for (String format : List.of("top", "tree", "folded", "html", "firefox")) {
      run("report -q --format " + format, recording, symbols);
    }
    run("report -q -o profile.pb.gz", recording, symbols);
    run("script -q", recording, symbols);
    run("annotate -q", recording, symbols);
    run("annotate -q", recording, "insert", symbols);
    run("info -q --json", recording);
    run("diff -q", recording, recording, symbols);
    run("pack -q -o example.pack", recording, symbols);
    run("report -q example.pack");
    run("merge -q -o merged.ffm profile.pb.gz", recording, symbols);
    run("merge -q -o - merged.ffm");
    run("report -q merged.ffm", symbols);
  }

  /** A JVM has what the example lacks: C++, generated code, libraries and the kernel. */
  private static void recordings() throws IOException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    List<Object> busyJvm = List.of(java, "-jar", System.getProperty("java.class.path"), "help");
    run("profile -q --keep java.data --", busyJvm);
    run("report -q java.data");
    run("record -q --call-graph dwarf -o copied.data -- sh -c", BUSY_SCRIPT);
    run("report -q copied.data");
    run("record -q --branches -F 1000 -o branches.data -- sh -c", BUSY_SCRIPT);
    Process target = new ProcessBuilder("cat").start();
    try {
      run("profile -q -o - --keep cat.data --wall --duration 200ms -p", target.pid());
      jitDumps(Path.of("cat.data"), target.pid());
    } finally {
      target.destroyForcibly();
    }
  }

  /** Makes up a dump, and passes it off as that of a recorded process. */
  private static void jitDumps(Path recording, long pid) {
    try (JitAgent agent = JitAgent.open(JitFormat.PERF_JITDUMP, Path.of(""))) {
      agent.load("f", 0x1000, new byte[] {1, 2}, List.of(new SourceLine(0, "f.js", 1)));
      run("jit list", agent.file());
      run("jit elf -q -o code.elf", agent.file());
      run("jit convert -q -o code.dump --format perf --pid", pid, agent.file());
      run("report -q --jit code.dump", recording);
    } catch (FootfallException e) {
      System.err.println(e.getMessage());
    }
  }

  private static void machineCode(Path program) {
    run("inspect", program, "insert");
    run("inspect --graphs", program);
    run("inspect --all --format json", program);
    run("probe --latency --print", program, "sort_words count");
  }

  private static void compilerProfiles(Path example, Path probed) {
    List<Object> inputs =
        List.of("--binary", example.resolve("wordcount"), example.resolve("branches.txt"));
    for (String format : List.of("llvm", "llvm-text", "gcc", "bolt", "counts")) {
      run("pgo -o - --format " + format, inputs, example.resolve("perf.data"));
    }
    run("pgo -o wordcount.prof", inputs);
    run("merge -q -o -", example.resolve("branches.txt"));
    List<Object> chains =
        List.of(
            "--binary", probed.resolve("wordcount"), "--perfscript", probed.resolve("chains.txt"));
    run("pgo -o -", chains);
    run("pgo -o - --format=text --ignore-stack-samples", chains);
    run("pgo -o - --format=text --use-dwarf-correlation", chains);
  }

  /** Runs the words of a line, followed by arguments, of which a list stands for its elements. */
  static void run(String line, Object... more) {
    List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
    for (Object argument : more) {
      for (Object word : argument instanceof List<?> several ? several : List.of(argument)) {
        words.add(word.toString());
      }
    }
    Main.run(words.toArray(String[]::new), OutputStream.nullOutputStream(), System.err);
  }
}
