package dev.footfall.cli;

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
 * linked when the command starts.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** The one argument is the examples directory. */
  public static void main(String[] args) throws IOException {
    Zstandard.keepCopy();
    String example = Path.of(args[0], "recording").toString();
    String recording = Path.of(example, "perf.data").toString();
    for (String command : Commands.NAMES) {
      rehearse(List.of(command), "--help");
    }
    for (String format : List.of("top", "tree", "folded", "html", "pprof")) {
      rehearse(List.of("report", recording, "--symbol-dir", example), "--format", format);
    }
    rehearse(List.of("script", recording, "--symbol-dir", example));
    rehearse(List.of("info", recording), "--json");
    rehearse(List.of("diff", recording, recording, "--symbol-dir", example), "-q");
    rehearseRecording();
    rehearseAttaching();
    String program = Path.of(example, "wordcount").toString();
    rehearse(List.of("inspect", program), "insert");
    rehearse(List.of("inspect", program), "--graphs");
    rehearse(List.of("inspect", program), "--all", "--format", "json");
    String branches = Path.of(example, "branches.txt").toString();
    for (String format : List.of("llvm", "llvm-text", "gcc", "bolt", "counts")) {
      rehearse(
          List.of("pgo", recording, branches, "--binary", program, "-o", "-"), "--format", format);
    }
    Path profile = Files.createTempFile("footfall-", ".prof");
    try {
      rehearse(List.of("pgo", branches, "--binary", program), "-o", profile.toString());
    } finally {
      Files.deleteIfExists(profile);
    }
    rehearseContexts(Path.of(args[0], "probes"));
    rehearse(List.of("annotate", recording, "--symbol-dir", example));
    TraceRehearsal.run(Path.of(program));
    rehearse(List.of("probe", program, "sort_words count"), "--latency", "--print");
    rehearsePerfMap();
    Runtimes.ALL.forEach(LanguageRuntime::rehearse);
  }

  private static void rehearseContexts(Path example) {
    String binary = example.resolve("wordcount").toString();
    String chains = example.resolve("chains.txt").toString();
    List<String> pgo = List.of("pgo", "--binary", binary, "--perfscript", chains, "--output", "-");
    rehearse(pgo);
    rehearse(pgo, "--format=text", "--ignore-stack-samples");
    rehearse(pgo, "--format=text", "--use-dwarf-correlation");
  }

  private static void rehearsePerfMap() throws IOException {
    Path map = Files.writeString(Files.createTempFile("footfall-", ".map"), "1000 10 f\n");
    try {
      rehearse(List.of("jit", "list", map.toString()));
    } finally {
      Files.delete(map);
    }
  }

  /** Where the kernel forbids recording, this fails as far on as it can. */
  private static void rehearseRecording() throws IOException {
    Path recording = Files.createTempFile("footfall-", ".data");
    try {
      rehearse(List.of("record", "-o", recording.toString()), "--", "true");
      rehearse(List.of("report", recording.toString()));
      String busy = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done";
      rehearse(List.of("profile", "-o", "-"), "--", "sh", "-c", busy);
      // The next recording would keep this one as a backup, which nobody would remove.
      Files.deleteIfExists(recording);
      rehearse(
          List.of("record", "--branches", "-F", "1000", "-o", recording.toString()),
          "--",
          "sh",
          "-c",
          busy);
    } finally {
      Files.deleteIfExists(recording);
    }
  }

  private static void rehearseAttaching() throws IOException {
    Process target = new ProcessBuilder("cat").start();
    try {
      String pid = Long.toString(target.pid());
      rehearse(List.of("profile", "-o", "-", "--wall", "-q"), "-p", pid, "--duration", "200ms");
    } finally {
      target.destroyForcibly();
    }
  }

  static void rehearse(List<String> command, String... options) {
    List<String> args = new ArrayList<>(command);
    args.addAll(List.of(options));
    Main.run(args.toArray(String[]::new), OutputStream.nullOutputStream(), System.err);
  }
}
