package dev.footfall.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.CodeSources;
import dev.footfall.SampleSelection;
import dev.footfall.Warning;
import dev.footfall.agent.JitFormat;
import dev.footfall.inspect.CodeReader;
import dev.footfall.inspect.DisassemblyFormat;
import dev.footfall.jit.JitDumpReader;
import dev.footfall.jobs.Job;
import dev.footfall.pgo.PgoFormat;
import dev.footfall.pgo.PgoReader;
import dev.footfall.profiles.DiffFormat;
import dev.footfall.profiles.Profile;
import dev.footfall.profiles.ProfileFormat;
import dev.footfall.profiles.ProfileReader;
import dev.footfall.profiles.ProfileRecorder;
import dev.footfall.profiles.RecordingResult;
import dev.footfall.recordings.Inventory;
import dev.footfall.recordings.InventoryFormat;
import dev.footfall.recordings.InventoryReader;
import dev.footfall.recordings.RecordedSample;
import dev.footfall.recordings.RecordingPacker;
import dev.footfall.recordings.SampleListing;
import dev.footfall.recordings.SampleReader;
import dev.footfall.testing.Project;
import dev.footfall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What all results share, with and without a {@link Job}. */
class JobsTest {
  @TempDir Path directory;
  private Path recording;
  private Path cut;
  private CodeSources sources;

  @BeforeEach
  void copyTheExample() throws IOException {
    Path example = directory.resolve("example");
    Project.copyOfExample(example);
    recording = example.resolve("perf.data");
    sources = new CodeSources().symbolDir(example);
    byte[] whole = Files.readAllBytes(recording);
    cut = Files.write(directory.resolve("cut"), Arrays.copyOf(whole, whole.length / 2));
  }

  /** Each of these inputs is plain text, which only having been read protects. */
  @Test
  void noResultReplacesItsOwnInput() throws IOException {
    Path map = Files.writeString(directory.resolve("perf-1.map"), "1000 20 f\n");
    Path folded = Files.writeString(directory.resolve("a.folded"), "a;b 5\n");
    Path shipped = Project.root().resolve("examples/recording");
    Path binary = recording.resolveSibling("wordcount");
    Path source = Files.copy(shipped.resolve("wordcount.c"), directory.resolve("wordcount.c"));
    Path branches = Files.copy(shipped.resolve("branches.txt"), directory.resolve("branches.txt"));
    CodeReader code = new CodeReader().sources(sources).sourceDir(source.getParent());
    CodeSources withMap = new CodeSources().jit(map);
    List<Runnable> writes =
        List.of(
            () -> Profile.read(folded).limit(1).write(ProfileFormat.TOP, folded),
            () -> new ProfileReader().compare(folded, folded).write(DiffFormat.TOP, folded),
            () -> new JitDumpReader().read(map).writeListing(map),
            () -> new JitDumpReader().read(map).write(JitFormat.PERF_MAP, map),
            () -> new SampleReader().sources(withMap).read(recording).write(map),
            () -> new RecordingPacker().sources(withMap).pack(recording).write(map),
            () -> new InventoryReader().read(recording).write(InventoryFormat.TEXT, recording),
            () -> new PgoReader(binary).read(branches).write(PgoFormat.COUNTS, branches),
            () ->
                code.annotate(recording).disassembleHottest().write(DisassemblyFormat.TEXT, source),
            () -> code.openFile(binary).disassemble("insert").write(DisassemblyFormat.TEXT, source),
            () -> code.openFile(binary).matchAll().code().write(DisassemblyFormat.TEXT, source));
    assertThat(writes)
        .allSatisfy(write -> assertThatThrownBy(write::run).hasMessageContaining("is an input"));
    assertThat(map).hasContent("1000 20 f");
    assertThat(source).hasSameTextualContentAs(shipped.resolve("wordcount.c"));
  }

  @Test
  void aJobGuardsWhatItsOtherCallsRead() throws IOException {
    Path folded = Files.writeString(directory.resolve("a.folded"), "a;b 5\n");
    Job job = new Job();
    job.run(() -> Profile.read(folded));
    Inventory inventory = job.call(() -> new InventoryReader().read(recording));

    assertThatThrownBy(() -> inventory.write(InventoryFormat.TEXT, folded))
        .hasMessageContaining("is an input");
  }

  @Test
  void aJobHasAllWarningsAndEachResultItsOwn() {
    Job job = new Job();
    Inventory damaged = job.call(() -> new InventoryReader().read(cut));
    Inventory whole = job.call(() -> new InventoryReader().strict(true).read(recording));

    assertThat(whole.warnings()).isEmpty();
    assertThat(job.warnings())
        .contains(new Warning(Warning.Severity.DAMAGE, damaged.warnings().getFirst()));
    assertThat(job.progress()).isEmpty();
  }

  @Test
  void aStrictJobWritesNothingOfADamagedInput() {
    Path output = directory.resolve("out.txt");
    Job job = new Job().strict(true);

    assertThatThrownBy(() -> job.run(() -> new SampleReader().read(cut).write(output)))
        .hasMessage(job.warnings().getFirst().text());
    assertThat(output).doesNotExist();
  }

  @Test
  void samplesAsValuesAgreeWithTheProfile() {
    SampleSelection half = new SampleSelection().time("0%-50%");
    SampleListing listing = new SampleReader().sources(sources).select(half).read(recording);
    Profile profile = new ProfileReader().sources(sources).select(half).read(recording);

    for (int use = 0; use < 2; use++) {
      List<RecordedSample> samples = new ArrayList<>();
      listing.forEach(samples::add);
      assertThat(samples).hasSize((int) profile.samples());
      assertThat(samples.stream().mapToLong(RecordedSample::period).sum())
          .isEqualTo(profile.weight());
    }
  }

  @Test
  void aFailedCommandsReportGoesBesideTheLastGoodOne() throws IOException {
    Tools.assumeRecording();
    Path report = Files.writeString(directory.resolve("profile.html"), "good");

    RecordingResult run =
        new ProfileRecorder().run(List.of("sh", "-c", "exit 3"), directory.resolve("run.data"));

    assertThat(run.exitStatus()).hasValue(3);
    assertThat(run.placeForReport(report)).hasFileName("failed-profile.html");
  }
}
