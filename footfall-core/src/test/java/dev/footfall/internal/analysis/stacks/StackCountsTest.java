package dev.footfall.internal.analysis.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.Lookup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class StackCountsTest {
  private static final StackDetail DETAIL = new StackDetail(TimeDetail.SLICES, true);
  private static final Recording.Times TIMES = new Recording.Times(0, 4000);
  private static final int SEEDS = 25;

  /** A frame in a binary, if it has a build id, or else in a generated function. */
  private record Code(String path, String buildId, String function, long offset) {
    CodeObject newObject() {
      return buildId == null
          ? new NamedCode(path, CodeKind.JIT, function, 16)
          : new MappedFile(
              path, FileIdentity.ofBuildId(buildId), () -> new Lookup.Missing("gone", false));
    }
  }

  private record Taken(int position, int tid, List<Code> frames, long time, long weight) {}

  @Test
  void inputsMergeInAnyOrderAndGroupingToWhatWasSampled() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<Taken> samples = randomSamples(random);

      StackProfile merged = name(mergeAtRandom(split(samples, Places::byIdentity, random), random));

      Map<String, Long> expected = new TreeMap<>();
      for (Taken sample : samples) {
        String frames =
            sample.frames.stream()
                .map(code ->
                    (code.buildId == null ? code.function : code.buildId) + "+" + code.offset)
                .toList()
                .toString();
        expected.merge(sample.tid + frames, sample.weight, Long::sum);
      }
      assertThat(weightsOf(merged))
          .as("seed %d", seed)
          .containsExactlyInAnyOrderEntriesOf(expected);
      assertThat(merged.stackCount()).isEqualTo(expected.size());
      assertThat(merged.totalSamples()).isEqualTo(samples.size());
      assertThat(contentOf(merged))
          .as("seed %d", seed)
          .isEqualTo(contentOf(name(count(samples, Places.byIdentity()))));
    }
  }

  @Test
  void theSharesOfThreadsMergeToWhatOneThreadCounts() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<Taken> samples = randomSamples(random);
      Places shared = Places.byIdentity();

      StackCounts merged = mergeAtRandom(split(samples, () -> shared, random), random);

      assertThat(contentOf(name(merged)))
          .as("seed %d", seed)
          .isEqualTo(contentOf(name(count(samples, Places.byIdentity()))));
    }
  }

  @Test
  void oneBinaryUnderTwoPathsIsOneAndTwoBuildsAtOnePathAreTwo() {
    StackCounts sum =
        one("/b/app", "aa", 0).plus(one("/a/app", "aa", 1)).plus(one("/a/app", "bb", 2));

    assertThat(sum.stacks.size()).isEqualTo(2);
    assertThat(name(sum).locations())
        .extracting(location -> location.file().path() + " " + location.file().buildId())
        .containsExactly("/a/app aa", "/a/app bb");
  }

  @Test
  void mergingLooksForNoBinary() {
    StackCounts sum = new StackCounts(Metric.COUNT, Places.byIdentity(), DETAIL, TIMES);
    MappedFile file =
        new MappedFile(
            "/app",
            FileIdentity.ofBuildId("aa"),
            () -> {
              throw new AssertionError("looked for");
            });
    for (int input = 0; input < 3; input++) {
      StackCounts counts = new StackCounts(Metric.COUNT, Places.byIdentity(), DETAIL, TIMES);
      counts.add(
          new int[] {counts.thread(new ThreadLabel(1, 1, "t")), counts.places().intern(file, 8)},
          2,
          1,
          5,
          0);
      sum = sum.plus(counts);
    }

    assertThat(sum.weights.toArray()).containsExactly(15);
  }

  @Test
  void aLaterInputsStacksAreListedLater() {
    StackCounts sum = one("/first", "aa", 900).followedBy(one("/second", "bb", 1));

    assertThat(weightsOf(name(sum)).keySet()).containsExactly("1[aa+0]", "1[bb+0]");
  }

  @Test
  void refusesAnotherUnit() {
    StackCounts bytes = new StackCounts(Metric.BYTES, Places.byIdentity(), DETAIL, TIMES);

    assertThatIllegalArgumentException().isThrownBy(() -> one("/app", "aa", 0).plus(bytes));
  }

  private static StackCounts one(String path, String buildId, int position) {
    return count(
        List.of(new Taken(position, 1, List.of(new Code(path, buildId, "", 0)), 0, 1)),
        Places.byIdentity());
  }

  private static List<Taken> randomSamples(Random random) {
    List<Taken> samples = new ArrayList<>();
    int count = 100 + random.nextInt(4000); // some fill whole blocks of times
    for (int position = 0; position < count; position++) {
      List<Code> frames = new ArrayList<>();
      for (int depth = 1 + random.nextInt(3); depth > 0; depth--) {
        frames.add(
            random.nextBoolean()
                ? new Code(
                    "/bin/" + random.nextInt(3), "a" + random.nextInt(2), "", random.nextInt(2))
                : new Code("[jit]", null, "f" + random.nextInt(2), random.nextInt(2)));
      }
      samples.add(
          new Taken(
              position,
              1 + random.nextInt(2),
              frames,
              random.nextInt(40) * 100L,
              random.nextInt(1000)));
    }
    return samples;
  }

  private static List<StackCounts> split(
      List<Taken> samples, Supplier<Places> places, Random random) {
    int parts = 2 + random.nextInt(5);
    return samples.stream()
        .collect(Collectors.groupingBy(_ -> random.nextInt(parts)))
        .values()
        .stream()
        .map(part -> count(part, places.get()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static StackCounts count(List<Taken> samples, Places places) {
    StackCounts counts = new StackCounts(Metric.NANOSECONDS, places, DETAIL, TIMES);
    Map<Code, CodeObject> objects = new HashMap<>();
    for (Taken sample : samples) {
      int[] stack = new int[1 + sample.frames.size()];
      stack[0] = counts.thread(new ThreadLabel(1, sample.tid, "t"));
      for (int i = 1; i < stack.length; i++) {
        Code code = sample.frames.get(i - 1);
        stack[i] = places.intern(objects.computeIfAbsent(code, Code::newObject), code.offset);
      }
      counts.addTime(
          counts.add(stack, stack.length, 1, sample.weight, sample.position),
          sample.time,
          1,
          sample.weight);
    }
    return counts;
  }

  private static StackCounts mergeAtRandom(List<StackCounts> parts, Random random) {
    while (parts.size() > 1) {
      Collections.shuffle(parts, random);
      parts.add(parts.removeLast().plus(parts.removeLast()));
    }
    return parts.getFirst();
  }

  private static StackProfile name(StackCounts counts) {
    StackProfiler profiler = new StackProfiler(StackOptions.DEFAULT, Positions.KEPT, 1);
    profiler.add(counts);
    return profiler.finish(new Metric("cpu-clock", Metric.NANOSECONDS), new Diagnostics());
  }

  /** In the profile's order. */
  private static Map<String, Long> weightsOf(StackProfile profile) {
    Map<String, Long> weights = new LinkedHashMap<>();
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      List<String> frames = new ArrayList<>();
      for (int level = 0; level < profile.depth(stack); level++) {
        Location at = profile.locations().get(profile.location(stack, level));
        frames.add(
            (at.isNamed() ? at.frames().getFirst().function() : at.file().buildId())
                + "+"
                + at.offset());
      }
      weights.put(
          profile.threads().get(profile.thread(stack)).tid() + frames.toString(),
          profile.weight(stack));
    }
    return weights;
  }

  /** All that a writer can see, with its order. */
  private static List<Object> contentOf(StackProfile profile) {
    List<List<Object>> times = new ArrayList<>();
    profile
        .times()
        .forEachInOrder(
            (time, stack, samples, weight) -> times.add(List.of(time, stack, samples, weight)));
    return List.of(profile.threads(), profile.locations(), weightsOf(profile).toString(), times);
  }
}
