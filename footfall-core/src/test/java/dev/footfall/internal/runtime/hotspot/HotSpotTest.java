package dev.footfall.internal.runtime.hotspot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.internal.isa.Flow;
import dev.footfall.internal.isa.InstructionDecoder;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.testing.JavaFixtures;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HotSpotTest {
  private static final int CALL_LENGTH = Isa.ofHost() == Isa.AARCH64 ? 4 : 5;

  @TempDir static Path directory;

  @BeforeAll
  static void build() {
    JavaFixtures.compile("Warm", directory);
    Path include = Tools.jdk(25).resolve("include");
    Run.output(
        directory,
        Tools.require("gcc"),
        List.of("-shared", "-fPIC", "-o", "scopes.so"),
        List.of("-I" + include, "-I" + include.resolve("linux")),
        Project.fixture("hotspot/scopes.c"));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void readsWhatJvmtiReportsAndThenSaysThatTheJvmHasGone(int release) throws Exception {
    // With -Xbatch the program waits for each compilation, so all are done when it is ready.
    Process java =
        new ProcessBuilder(Run.words(Tools.jdk(release).resolve("bin/java"), "-Xbatch", "Warm"))
            .directory(directory.toFile())
            .start();
    try (BufferedReader output = java.inputReader(UTF_8)) {
      assertThat(output.readLine()).isEqualTo("ready");
      try (HotSpot jvm = HotSpot.open((int) java.pid())) {
        assertThat(jvm.release()).isEqualTo(release);
        List<BlobCode> methods = compiledMethods(jvm);
        assertScopesAgree(methods, askJvmti(java, output));
        assertInlinedCalleeHasItsLine(methods);
        assertCallsAreNamed(jvm, methods);

        java.destroyForcibly().waitFor();
        assertThatThrownBy(jvm::blobs).hasMessageContaining("has exited");
      }
    } finally {
      java.destroyForcibly();
    }
  }

  @Test
  void readsTheJvmThatItRunsIn() {
    try (HotSpot jvm = HotSpot.open(Host.processId())) {
      Blob interpreter =
          jvm.blobs().stream().filter(b -> b.name().equals("Interpreter")).findAny().orElseThrow();
      assertThat(jvm.blobAt(interpreter.end() - 1)).isEqualTo(interpreter);
      assertThat(jvm.copy(interpreter).routines()).anyMatch(r -> r.name().equals("invokevirtual"));
      assertThat(jvm.blobs()).anyMatch(blob -> blob.name().equals("java.lang.String.hashCode"));
      assertThat(jvm.blobAt(16)).isNull();
      assertThat(jvm.methodAt(interpreter.start())).isNull();
    }
  }

  @Test
  void codeThatIsNoLongerThereIsNotCopied() {
    try (HotSpot jvm = HotSpot.open(Host.processId())) {
      Blob now = jvm.blobs().getFirst();
      Blob earlier = new Blob("earlier", now.start(), now.size(), 0, null);
      assertThatThrownBy(() -> jvm.copy(earlier))
          .hasMessageContaining("freed this code of earlier");
    }
  }

  @Test
  void refusesAProcessThatIsNoJvmOrNoHotSpot() throws Exception {
    assertThatThrownBy(() -> openCat("")).hasMessageContaining("is not a JVM");
    Path other = Files.copy(directory.resolve("scopes.so"), directory.resolve("libjvm.so"));
    assertThatThrownBy(() -> openCat(other.toString())).hasMessageContaining("not HotSpot");
  }

  private static void openCat(String preloaded) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("cat");
    builder.environment().put("LD_PRELOAD", preloaded);
    Process cat = builder.start();
    try {
      cat.outputWriter().append('\n').flush();
      assertThat(cat.inputReader().readLine()).isEmpty();
      HotSpot.open((int) cat.pid()).close();
    } finally {
      cat.destroyForcibly();
    }
  }

  private static List<BlobCode> compiledMethods(HotSpot jvm) {
    return jvm.blobs().stream().filter(b -> b.compilation() != null).map(jvm::copy).toList();
  }

  private static Map<String, List<String>> askJvmti(Process java, BufferedReader output)
      throws IOException {
    java.outputWriter().append(directory.resolve("scopes.so") + "\n").flush();
    Map<String, List<String>> placesByMethod = new HashMap<>();
    List<String> places = new ArrayList<>();
    for (String line = output.readLine(); !line.equals("loaded"); line = output.readLine()) {
      if (line.startsWith("method ")) {
        places = new ArrayList<>();
        placesByMethod.put(line, places);
      } else {
        places.add(line);
      }
    }
    return placesByMethod;
  }

  private static void assertScopesAgree(List<BlobCode> methods, Map<String, List<String>> jvmti) {
    int compared = 0;
    int withoutAccount = 0;
    for (BlobCode code : methods) {
      Blob blob = code.blob();
      List<String> expected = jvmti.get("method %x %d".formatted(blob.start(), blob.size()));
      if (expected != null) {
        assertThat(spell(code.scopes())).as(blob.name()).isEqualTo(expected);
        compared += expected.size();
      } else if (blob.compilation().tier() > 0) {
        withoutAccount++;
      }
    }
    assertThat(compared).isGreaterThan(3_000);
    assertThat(withoutAccount).isLessThan(methods.size() / 10);
  }

  private static List<String> spell(ScopeTable table) {
    List<String> places = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      StringBuilder place = new StringBuilder().append(table.end(i));
      for (InlineScope scope = table.scope(i); scope != null; scope = scope.caller()) {
        place.append(' ').append(scope.method().name()).append('@').append(scope.bci());
        place.append(':').append(scope.method().lineAt(scope.bci()));
      }
      places.add(place.toString());
    }
    return places;
  }

  private static void assertInlinedCalleeHasItsLine(List<BlobCode> methods) {
    Set<List<SourceFrame>> chains = new HashSet<>();
    for (BlobCode code :
        methods.stream().filter(c -> c.blob().name().equals("Warm.outer")).toList()) {
      for (int offset = 0; offset < code.blob().size(); offset++) {
        chains.add(code.frames(offset));
      }
    }
    int inner = JavaFixtures.lineOf("Warm", "inner divides");
    int outer = JavaFixtures.lineOf("Warm", "outer calls");
    assertThat(chains)
        .contains(
            List.of(
                new SourceFrame("Warm.größer", "Warm.java", inner, true),
                new SourceFrame("Warm.outer", "Warm.java", outer, false)));
    assertThat(methods)
        .anyMatch(c -> c.blob().name().equals("Warm.outer") && !c.catchOffsets().isEmpty());
  }

  /** Catch offsets and entries must start instructions, and scopes show where the calls are. */
  private static void assertCallsAreNamed(HotSpot jvm, List<BlobCode> methods) {
    InstructionDecoder decoder = Isa.ofHost().newDecoder();
    Set<Long> targets = new HashSet<>();
    for (BlobCode code : methods) {
      byte[] bytes = code.text().bytes();
      List<Integer> starts = new ArrayList<>(code.catchOffsets());
      starts.add(code.blob().compilation().landmarks().verifiedEntry());
      for (int at : starts) {
        for (Flow flow = Flow.PLAIN; flow == Flow.PLAIN || flow == Flow.CONDITIONAL; ) {
          flow = decoder.decode(bytes, at, bytes.length, code.blob().start() + at);
          assertThat(flow.isInstruction()).as("%s+%d", code.blob().name(), at).isTrue();
          at += decoder.length();
        }
      }
      for (int i = 0; i < code.scopes().size(); i++) {
        int end = code.scopes().end(i);
        int call = Math.max(0, end - CALL_LENGTH);
        if (decoder.decode(bytes, call, end, code.blob().start() + call) == Flow.CALL) {
          targets.add(decoder.target());
        }
      }
    }
    assertThat(targets.stream().map(target -> nameAt(jvm, target)).filter(Objects::nonNull))
        .hasSizeGreaterThan(targets.size() * 9 / 10)
        .anyMatch(name -> name.startsWith("java.lang."))
        .anyMatch(name -> name.contains("UncommonTrap"));
  }

  /** What a call to an address reaches: a method, a stub, or a function of the VM. */
  private static String nameAt(HotSpot jvm, long address) {
    if (!jvm.isInCodeCache(address)) {
      return jvm.library().functionAt(address);
    }
    Blob blob = jvm.blobAt(address);
    return blob == null ? null : blob.name();
  }
}
