package dev.footfall.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.SymbolTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One mangled name: Itanium C++, or Rust in either scheme. */
final class DemangleTarget implements Target {
  private static final int MOST_FROM_A_FILE = 300;

  @Override
  public void makeSeeds(Seeds seeds) throws IOException {
    write(seeds, "rare", Files.readAllLines(seeds.fixture("demangle/rare.txt")));
    for (String compiler : List.of("g++", "clang++-19")) {
      seeds.optional(
          compiler, () -> compile(seeds, compiler, "names.cpp", compiler, "-std=c++20", "-c"));
    }
    for (String scheme : List.of("v0", "legacy")) {
      // rustup needs the real home, and a stable compiler needs leave to choose the legacy scheme.
      String home = "HOME=" + System.getProperty("user.home");
      List<String> rustc = List.of("env", home, "RUSTC_BOOTSTRAP=1", "rustc", "-Zunstable-options");
      String option = "-Csymbol-mangling-version=" + scheme;
      seeds.optional(scheme, () -> compile(seeds, scheme, "names.rs", rustc, option, "--emit=obj"));
    }
  }

  /** The name is that of the only function in a perf map. */
  @Override
  public List<Command> commands(Path input, Workspace workspace) throws IOException {
    byte[] name = Files.readAllBytes(input);
    Path map = workspace.output("perf-" + Sweep.PID + ".map");
    Files.writeString(
        map, Long.toHexString(Sweep.START) + " 100 " + new String(name, UTF_8) + "\n");
    Path recording = Sweep.write(workspace.output("perf.data"), new long[] {0}, "//anon");
    return List.of(Command.of("report", recording, "--jit", map));
  }

  @Override
  public void fuzz(byte[] data, Workspace workspace) {
    String symbol = new String(data, UTF_8);
    Demangler.demangle(symbol);
    Demangler.functionName(symbol);
    Demangler.vtableType(symbol);
  }

  private static void compile(Seeds seeds, String prefix, String source, Object... compiler)
      throws IOException {
    Path object = seeds.file(prefix + ".o");
    seeds.run(List.of(compiler), seeds.fixture("demangle/" + source), "-o", object);
    SymbolTable symbols = ElfFile.open(object).symbols();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < symbols.count() && names.size() < MOST_FROM_A_FILE; i++) {
      if (symbols.name(i).startsWith("_")) {
        names.add(symbols.name(i));
      }
    }
    write(seeds, prefix, names);
  }

  private static void write(Seeds seeds, String prefix, List<String> names) throws IOException {
    for (int i = 0; i < names.size(); i++) {
      Files.writeString(seeds.seed(prefix + "-" + i), names.get(i));
    }
  }
}
