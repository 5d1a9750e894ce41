package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resolving specs, which needs no privilege. */
class ProbePrintTest {
  @TempDir static Path directory;
  private static Path library;

  @BeforeAll
  static void build() {
    library = Probes.buildLibrary(directory, "g++");
    Probes.build(directory, "g++ -O2", "throws.cc", "throws");
    Probes.build(directory, "gcc -O2", "exits.c", "exits");
  }

  @ParameterizedTest
  @CsvSource({
    "ver,new_ver",
    "ver@V1,old_ver",
    "ver@V2,new_ver",
    "ver@@V2,new_ver",
    "ifn,impl",
    "ns::W::run,_ZN2ns1W3runEl",
    "ns::W::run(long),_ZN2ns1W3runEl"
  })
  void placesANameWhereObjdumpHasItsCode(String spec, String symbol) {
    assertThat(print(library, spec))
        .singleElement()
        .asString()
        .endsWith(library + ":" + offsetOf(library, symbol));
  }

  @Test
  void findsVersionsAndIfuncsWithoutASymbolTable() {
    Run.output(directory, "strip", "-o", "stripped.so", library);
    Path stripped = directory.resolve("stripped.so");
    assertThat(print(stripped, "a=ver", "b=ver@V1", "c=ifn"))
        .containsExactly(
            "p:footfall/a " + stripped + ":" + offsetOf(library, "new_ver"),
            "p:footfall/b " + stripped + ":" + offsetOf(library, "old_ver"),
            "p:footfall/c " + stripped + ":" + offsetOf(library, "impl"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2"})
  void takesAarch64BinariesOnAnyHost(String level) {
    Path arm =
        Probes.build(
            directory,
            "aarch64-linux-gnu-gcc -no-pie -fno-pie " + level,
            "choice.c",
            "arm" + level);
    assertThat(print(arm, "choose"))
        .map(line -> line.split(" ", -1)[1])
        .containsExactly(arm + ":" + offsetOf(arm, "plain"), arm + ":" + offsetOf(arm, "fancy"));
    assertThat(print(arm, "second pair->b more").getFirst())
        .endsWith(
            level.equals("-O2")
                ? " b=+8(%x0):s64 more=%x1:s64"
                : " b=+8(+8(%sp)):s64 more=+0(%sp):s64");
    assertThat(print(arm, "second%return $retval"))
        .singleElement()
        .asString()
        .endsWith(" retval=%x0:s64");
    assertThat(print(arm, "app:tick").getFirst())
        .endsWith(" arg1=%x1:s32 arg2=+16(%sp):u64 arg3=\\5:s32 arg4=%x2:x64");
    assertThat(failure(arm, "second+2")).contains("inside an instruction");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "libt.so | args+1                  | inside an instruction; the nearest start at args and args+0x7",
        "libt.so | args+4096               | past the end of args",
        "libt.so | 0x10                    | has no code at 0x10",
        "libt.so | agrs                    | no function is named agrs; the nearest names are args",
        "libt.so | ver@V3                  | has no version V3",
        "libt.so | t:tock                  | has no USDT probe t:tock; it has t:tick",
        "libt.so | library.cc:1            | has no code; the nearest lines",
        "libt.so | other.cc:1              | has no code from a source file named other.cc",
        "libt.so | inl%return              | is inlined everywhere",
        "libt.so | args m                  | m names no variable; there are p, n",
        "libt.so | args p->c               | has no member c; there are a, b",
        "libt.so | args *p                 | fetch one of its members: a, b",
        "libt.so | args n:u7               | is no type",
        "libt.so | args %x0                | no register of this processor",
        "libt.so | args $retval            | exists only in a %return probe",
        "libt.so | args x=n x=p            | the name x is taken",
        "libt.so | a/b=args                | cannot name a probe",
        "libt.so | args %di;other/probe    | no register of this processor",
        "main    | args                    | is only imported",
        "throws  | twin                    | twin is ambiguous: twin(int) at 0x",
        "exits   | hidden%return           | the control-flow graph is incomplete",
        "exits   | direct%return $retval   | does not exist yet at a tail call"
      })
  void refusesWithTheReason(String binary, String spec, String reason) {
    assertThat(failure(directory.resolve(binary), spec)).contains(reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b.so", "a#b.so", "a\np:other b.so"})
  void printsNoPathThatTheKernelWouldMisread(String name) throws IOException {
    assertThat(failure(Files.copy(library, directory.resolve(name)), "args"))
        .contains("a definition cannot hold");
  }

  @Test
  void warnsOfUnrolledCopiesThatTheCompilerDoesNotMark() {
    Path program = Probes.buildValues(directory, "clang-19 -O2");
    String line = Probes.line("values.c", "// in a loop");
    assertThat(Footfall.attempt("probe", program, "step", line, "--print").err())
        .contains("step: has several pieces in a loop", line + ": has several pieces in a loop");
  }

  @Test
  void refusesASpecWithASecondLine() {
    assertThat(failure(library, "args\n-:other/probe")).contains("control character");
  }

  @Test
  void usesTheKernelsReturnProbeOnlyOnRequest() {
    assertThat(print(library, "args%return")).allMatch(line -> line.startsWith("p:"));
    assertThat(print(library, "r=args%return", "--kernel-returns"))
        .containsExactly("r:footfall/r " + library + ":" + offsetOf(library, "args"));
  }

  @Test
  void wantsATargetOrSomethingElseToDo() {
    assertThat(Footfall.attempt("probe", library, "args").status()).isEqualTo(Main.WRONG_USAGE);
    assertThat(Footfall.attempt("probe", library, "--", "true").status())
        .isEqualTo(Main.WRONG_USAGE);
  }

  private static List<String> print(Path binary, String... specs) {
    return Footfall.output("probe", binary, List.of(specs), "--print").lines().toList();
  }

  private static String failure(Path binary, String spec) {
    Run run = Footfall.attempt("probe", binary, spec, "--print");
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.out()).isEmpty();
    return run.err();
  }

  private static String offsetOf(Path binary, String symbol) {
    String tool =
        binary.getFileName().toString().startsWith("arm") ? "aarch64-linux-gnu-objdump" : "objdump";
    return Run.output(directory, tool, "-dF", binary)
        .lines()
        .filter(line -> line.contains(" <" + symbol + "> (File Offset: ") && line.endsWith(":"))
        .map(line -> line.replaceAll(".*Offset: (0x\\p{XDigit}+).*", "$1"))
        .findFirst()
        .orElseThrow();
  }
}
