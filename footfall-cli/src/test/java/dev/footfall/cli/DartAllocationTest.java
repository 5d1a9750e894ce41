package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.runtime.dart.DartSnapshot;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.SampleWeight;
import dev.footfall.testing.Project;
import dev.footfall.testing.Run;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * With the real SDK. Its compilers are run directly, since the {@code dart} command has telemetry.
 */
class DartAllocationTest {
  /** With no copies of stacks, these rings lose no hit even if nothing reads them meanwhile. */
  private static final List<String> WHOLE_RUN_FITS = List.of("--call-graph", "fp", "-m", "4096");

  @TempDir static Path directory;
  private static Path runtime;

  @BeforeAll
  static void compile() {
    runtime = Tools.installed("dart/bin/dartaotruntime");
    Run.output(
        directory,
        runtime,
        Tools.installed("dart/bin/snapshots/gen_kernel_aot.dart.snapshot"),
        "--aot",
        "--platform",
        Tools.installed("dart/lib/_internal/vm_platform_product.dill"),
        "-o",
        "alloc.dill",
        Project.fixture("probes/alloc.dart"));
    snapshot("alloc.aot", "--generate-probe-points");
  }

  @Test
  void givesEachClassItsObjectsAndBytesUnderItsCaller() throws IOException {
    Path snapshot = Files.copy(directory.resolve("alloc.aot"), directory.resolve("copy.aot"));
    Path data = directory.resolve("alloc.data");
    Probes.run(
        snapshot,
        "AllocationProbePoint",
        WHOLE_RUN_FITS,
        "-o",
        data,
        Probes.into(directory.resolve("output"), runtime, snapshot));
    Run bytes = Footfall.attempt("report", data, "--weight", "bytes", "--format", "folded");
    assertThat(bytes.out())
        .contains(
            ";main;makeSmall;Small 160000\n", ";main;makeWide;Wide 320000\n", ";makeList;_List ")
        .doesNotContain("[class ");
    assertThat(bytes.err()).contains("lower bound");

    Path pprof = directory.resolve("alloc.pb.gz");
    Footfall.output("report", data, "--weight", "bytes", "-o", pprof);
    assertThat(Run.output(directory, Tools.installed("pprof/pprof"), "-top", "-unit=B", pprof))
        .containsPattern("320000B .* Wide");
    Profile profile =
        new ProfileReader().weight(SampleWeight.BYTES).focus(Pattern.compile("^Small$")).read(data);
    assertThat(List.of(profile.weight(), profile.unit())).containsExactly(160_000L, "bytes");

    Files.delete(snapshot);
    assertThat(Footfall.leaves(data))
        .containsEntry("Small", 10_000L)
        .containsEntry("Wide", 5_000L)
        .containsKey("_List");
  }

  @Test
  void unwoundStacksHaveTheSameCallers() {
    Path snapshot = directory.resolve("alloc.aot");
    Path data = directory.resolve("unwound.data");
    List<String> command = Probes.into(directory.resolve("output"), runtime, snapshot);
    Probes.run(snapshot, "AllocationProbePoint", "-o", data, command);

    assertThat(Footfall.folded(data).keySet())
        .filteredOn(stack -> stack.matches(".*;(Small|Wide|Box)"))
        .isNotEmpty()
        .allMatch(stack -> stack.matches(".*;make(\\w+);\\1"));
  }

  @Test
  void readsWhatPerfRecordedOfAKeptProbe() {
    Tools.assumeUprobes();
    Path perf = Tools.recordingPerf();
    String name = "dart_" + ProcessHandle.current().pid();
    Footfall.output(
        "probe", directory.resolve("alloc.aot"), name + "=AllocationProbePoint", "--keep");
    try {
      Run.output(
          directory,
          perf,
          "record",
          "-N",
          WHOLE_RUN_FITS,
          "-e",
          "footfall:" + name,
          "-o",
          "perf.data",
          runtime,
          "alloc.aot");
    } finally {
      Footfall.output("probe", "--remove", name);
    }
    assertThat(
            Footfall.output(
                "report",
                directory.resolve("perf.data"),
                "--weight",
                "bytes",
                "--format",
                "folded"))
        .contains(";makeSmall;Small 160000\n");
  }

  @Test
  void tellsTheCompilerOptionThatASnapshotLacks() {
    Run run = Footfall.attempt("probe", snapshot("plain.aot"), "AllocationProbePoint", "--print");
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.err()).contains("--generate-probe-points");
  }

  @Test
  void refusesToWeighOtherRecordingsInBytes() {
    Run run =
        Footfall.attempt(
            "report", Project.root().resolve("examples/recording/perf.data"), "--weight", "bytes");
    assertThat(run.status()).isEqualTo(Main.FAILED);
    assertThat(run.err()).contains("records no allocations");
  }

  @Test
  void readsArm64StubsOfTheDocumentedShape() {
    Path file =
        Probes.build(
            directory, "aarch64-linux-gnu-gcc -shared -nostdlib", "dart-arm64.s", "arm64.aot");
    Binary binary = new BinaryLocator(SymbolPaths.DEFAULT, new Diagnostics()).open(file, null);
    long marked = binary.fileOffset(binary.addressOf("stub AllocationProbePoint")) + 8;
    assertThat(Footfall.output("probe", file, "a=AllocationProbePoint", "--print"))
        .isEqualTo(
            "p:footfall/a "
                + file
                + ":0x"
                + Long.toHexString(marked)
                + " addr=%x0:s64 top=+80(%x26):s64 cid=-1(%x0):b20@12/32\n");
    assertThat(new DartSnapshot(binary, Isa.AARCH64).classes().byId())
        .isEqualTo(Map.of(0xe4L, "Small"));
  }

  private static Path snapshot(String name, String... options) {
    Run.output(
        directory,
        Tools.installed("dart/bin/utils/gen_snapshot"),
        "--snapshot-kind=app-aot-elf",
        List.of(options),
        "--elf=" + name,
        "alloc.dill");
    return directory.resolve(name);
  }
}
