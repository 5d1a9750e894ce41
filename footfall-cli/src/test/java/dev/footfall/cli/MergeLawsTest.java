package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.footfall.merge.InseparableException;
import dev.footfall.merge.MergedProfile;
import dev.footfall.merge.ProfileMerger;
import dev.footfall.merge.SourceReader;
import dev.footfall.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A merge depends only on which sources it has, at every grain. */
class MergeLawsTest {
  private final SourceReader reader = new ProfileMerger().open();

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "12, 3, 5, source",
    "60, 3, 5, host and hour",
    "90, 4, 70, host and day",
    "90, 200, 70, day",
    "90, 200, 4000, nothing"
  })
  void anyOrderAndGroupingGivesTheSameBytesAndTheInputsReport(
      int count, int hosts, int hours, String grain) throws IOException {
    List<Path> inputs = fleet(count, hosts, hours);
    Path whole = directory.resolve("whole.ffm");
    new ProfileMerger().merge(inputs).write(whole);
    assertThat(Footfall.output("info", whole)).containsPattern("apart_by +" + grain + "\n");
    assertThat(Footfall.folded(whole, "--lines"))
        .hasSizeGreaterThan(20)
        .isEqualTo(Footfall.folded(inputs, "--lines"));
    assertThat(Footfall.folded(whole, "--comm", "gc"))
        .isEqualTo(Footfall.folded(inputs, "--comm", "gc"));

    Random random = new Random(count);
    for (int round = 0; round < 4; round++) {
      Collections.shuffle(inputs, random);
      assertThat(inRandomGroups(inputs, random).toBytes()).isEqualTo(Files.readAllBytes(whole));
    }
    assertThat(new ProfileMerger().threads(7).merge(inputs).toBytes())
        .isEqualTo(Files.readAllBytes(whole));
    assertThat(reader.read(whole).add(reader.read(whole)).add(MergedProfile.empty()).toBytes())
        .isEqualTo(Files.readAllBytes(whole));
  }

  @Test
  void aSourceInTwoEarlierMergesCountsOnce() throws IOException {
    List<Path> all = fleet(80, 3, 5);
    Path large = merged(all.subList(0, 50));
    Path within = merged(all.subList(10, 45));
    Path small = merged(all.subList(40, 70));
    Path other = merged(all.subList(60, 80));
    byte[] expected = Files.readAllBytes(merged(all));
    List<Path> inputs =
        new ArrayList<>(List.of(large, within, small, other, all.get(3), all.get(65)));
    Random random = new Random(1);
    for (int round = 0; round < 5; round++) {
      Collections.shuffle(inputs, random);
      MergedProfile merged = new ProfileMerger().merge(inputs);
      assertThat(merged.toBytes()).isEqualTo(expected);
      assertThat(merged.warnings()).anyMatch(note -> note.contains("counts once"));
    }
    assertThat(reader.read(small).add(reader.read(large)).add(reader.read(other)).toBytes())
        .isEqualTo(expected);
    assertThat(reader.read(within).add(reader.read(large)).toBytes())
        .isEqualTo(Files.readAllBytes(large));
  }

  @Test
  void twoLargeMergesThatShareAPartAreRefusedAndTheCureWorks() throws IOException {
    List<Path> all = fleet(70, 1, 1);
    Path first = merged(all.subList(0, 41));
    Path second = merged(all.subList(30, 70));
    assertThatThrownBy(() -> new ProfileMerger().merge(first, second))
        .isInstanceOf(InseparableException.class)
        .hasMessageContaining(second + ": shares some of its sources");
    assertThatThrownBy(() -> reader.read(first).add(reader.read(second)))
        .isInstanceOf(InseparableException.class);
    List<Path> cured = new ArrayList<>(all.subList(30, 70));
    cured.add(first);
    assertThat(merged(cured)).hasSameBinaryContentAs(merged(all));
  }

  @Test
  void hostsAndTimesAreChosenInAMergeAsAmongItsSources() throws IOException {
    List<Path> inputs = fleet(90, 4, 70);
    Path whole = merged(inputs);
    Path fromInputs = directory.resolve("a");
    Path fromMerge = directory.resolve("b");
    List<String> choice =
        List.of(
            "--host",
            "web[",
            "--host",
            "*2",
            "--since",
            "2027-01-05",
            "--until",
            "2027-01-06T01:00+01:00");
    Footfall.output("merge", inputs, choice, "-o", fromInputs);
    Footfall.output("merge", whole, choice, "-o", fromMerge);
    assertThat(Footfall.folded(fromMerge)).isEqualTo(Footfall.folded(fromInputs));
    assertThat(Footfall.output("info", fromMerge))
        .containsPattern("host +web2\nfrom +2027-01-05T.*\nuntil +2027-01-05T");
    Run cut = Footfall.attempt("merge", whole, "--since", "2027-01-05T12:00", "-o", fromMerge);
    assertThat(cut.status()).isEqualTo(Main.FAILED);
    assertThat(cut.err()).contains("apart by host and day");
  }

  @Test
  void aFurtherSourceOfKnownStacksCostsLittleMoreThanItsId() throws IOException {
    List<Path> inputs = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      inputs.add(
          MadeUpSource.write(
              directory.resolve("r" + i), i % 10, "web" + i, MadeUpSource.MONDAY.plusSeconds(i)));
    }
    assertThat(Files.size(merged(inputs)) - Files.size(merged(inputs.subList(0, 100))))
        .isLessThan(300 * 10);
  }

  /** Each sum goes through its bytes, as between the machines of a cluster. */
  private MergedProfile inRandomGroups(List<Path> inputs, Random random) {
    if (inputs.size() == 1) {
      return reader.read(inputs.getFirst());
    }
    int cut = 1 + random.nextInt(inputs.size() - 1);
    MergedProfile sum =
        inRandomGroups(inputs.subList(0, cut), random)
            .add(inRandomGroups(inputs.subList(cut, inputs.size()), random));
    return random.nextBoolean() ? sum : MergedProfile.fromBytes(sum.toBytes());
  }

  private List<Path> fleet(int count, int hosts, int hours) throws IOException {
    Random random = new Random(count);
    List<Path> files = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Instant start = MadeUpSource.MONDAY.plusSeconds(random.nextInt(3600 * hours));
      files.add(
          MadeUpSource.write(directory.resolve("r" + i), i, "web" + random.nextInt(hosts), start));
    }
    return files;
  }

  private Path merged(List<Path> inputs) throws IOException {
    Path file = Files.createTempFile(directory, "merged", ".ffm");
    new ProfileMerger().merge(inputs).write(file);
    return file;
  }
}
