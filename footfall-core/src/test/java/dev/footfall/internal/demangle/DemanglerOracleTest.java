package dev.footfall.internal.demangle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with llvm-cxxfilt, and for legacy Rust with binutils' c++filt. */
class DemanglerOracleTest {
  private static final Predicate<String> LEGACY_RUST =
      Pattern.compile("_ZN.*17h[0-9a-f]{16}E").asMatchPredicate();
  private static final Predicate<String> KEEPS_PARAMETERS_IN_LLVM =
      Pattern.compile("^_ZT[hvc]|^___Z|^_ZGI|\\.").asPredicate();
  private static final int SAMPLE_SIZE = 20_000;

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void agreesOnHotSpot(int version) {
    assertAgreesWithLlvm(symbols(Tools.jdk(version).resolve("lib/server/libjvm.so"), "_Z"), 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"libLLVM.so.22.1", "libclang-cpp.so.22.1", "libstdc++.so.6"})
  void agreesOnLibraries(String library) {
    assertAgreesWithLlvm(symbols(Tools.installed("llvm22/lib/" + library), "_Z"), 5000);
  }

  @Test
  void agreesOnWhatGccMakesOfModernCpp() {
    Path gcc = Tools.require("g++");
    assertAgreesWithLlvm(compile("names.cpp", gcc), 100);
    assertAgreesWithLlvm(compile("module.cppm", gcc, "-fmodules-ts", "-xc++"), 4);
  }

  @Test
  void agreesOnWhatClangMakesOfModernCpp() {
    Path clang = Tools.llvm("clang++");
    assertAgreesWithLlvm(compile("names.cpp", clang), 100);
    assertAgreesWithLlvm(compile("module.cppm", clang), 4);
  }

  @Test
  void agreesOnRareProductions() throws IOException {
    assertAgreesWithLlvm(Files.readAllLines(Project.fixture("demangle/rare.txt")), 50);
  }

  @Test
  void agreesOnTheParenthesesOfEveryPairOfOperators() {
    List<String> operators =
        List.of(
            "pm ds dt pt ix ml dv rm pl mi ls rs ss lt gt le ge eq ne an eo or aa oo aS dV rS cm"
                .split(" ", -1));
    List<String> symbols = new ArrayList<>();
    for (String outer : operators) {
      for (String inner : operators) {
        String expression = outer + inner + "1a1b" + inner + "1c1d";
        symbols.add("_Z1fDT" + expression + "E1AIX" + expression + "EE");
      }
    }
    assertAgreesWithLlvm(symbols, operators.size());
  }

  @Test
  void agreesOnRustV0() {
    List<String> symbols = symbols(rustProgram("-Csymbol-mangling-version=v0"), "_R");
    assertThat(symbols).hasSizeGreaterThan(100);
    assertSame(symbols, filter(symbols, Tools.llvm("llvm-cxxfilt")), Demangler::demangle);
  }

  @Test
  void agreesOnLegacyRust() {
    Path program = rustProgram("-Zunstable-options", "-Csymbol-mangling-version=legacy");
    // c++filt leaves escapes of characters beyond ASCII as they are.
    List<String> symbols =
        symbols(program, "_ZN").stream()
            .filter(LEGACY_RUST)
            .filter(s -> !s.contains("$uf6$") && !s.contains("$ue9$"))
            .toList();
    assertThat(symbols).hasSizeGreaterThan(50);
    assertSame(symbols, filter(symbols, Tools.require("c++filt")), Demangler::demangle);
  }

  private Path rustProgram(String... options) {
    Path source = Project.fixture("demangle/names.rs");
    Path rustc = Tools.require("rustc");
    // The variable lets a stable compiler choose the legacy mangling by name.
    Run.output(
        directory, "env", "RUSTC_BOOTSTRAP=1", rustc, List.of(options), source, "-o", "names");
    return directory.resolve("names");
  }

  private List<String> compile(String fixture, Object... compiler) {
    Path source = Project.fixture("demangle/" + fixture);
    Run.output(directory, List.of(compiler), "-std=c++23", "-w", "-c", source, "-o", "names.o");
    return symbols(directory.resolve("names.o"), "_Z");
  }

  /** An even sample of the file's static and dynamic symbols. */
  private List<String> symbols(Path file, String prefix) {
    List<Object> nm = List.of(Tools.llvm("llvm-nm"), "--just-symbol-name", "--no-sort", file);
    List<String> all =
        Stream.of(Run.attempt(directory, nm), Run.attempt(directory, nm, "--dynamic"))
            .flatMap(run -> run.out().lines())
            .filter(symbol -> symbol.startsWith(prefix))
            .map(symbol -> symbol.split("@", -1)[0])
            .distinct()
            .toList();
    int step = all.size() / SAMPLE_SIZE + 1;
    return IntStream.range(0, all.size()).filter(i -> i % step == 0).mapToObj(all::get).toList();
  }

  private void assertAgreesWithLlvm(List<String> symbols, int atLeast) {
    assertThat(symbols).hasSizeGreaterThanOrEqualTo(atLeast);
    Path llvm = Tools.llvm("llvm-cxxfilt");
    assertSame(symbols, filter(symbols, llvm), Demangler::demangle);
    List<String> plain =
        symbols.stream()
            .filter(KEEPS_PARAMETERS_IN_LLVM.negate())
            .filter(symbol -> !Demangler.demangle(symbol).equals(symbol))
            .toList();
    assertSame(plain, filter(plain, llvm, "--no-params"), Demangler::functionName);
  }

  private List<String> filter(List<String> symbols, Object... tool) {
    return Run.outputFrom(String.join("\n", symbols) + "\n", directory, tool).lines().toList();
  }

  private static void assertSame(
      List<String> symbols, List<String> expected, UnaryOperator<String> demangler) {
    for (int i = 0; i < symbols.size(); i++) {
      assertThat(demangler.apply(symbols.get(i))).as(symbols.get(i)).isEqualTo(expected.get(i));
      assertThat(new Words(expected.get(i)).areIn(symbols.get(i))).as(expected.get(i)).isTrue();
    }
  }
}
