package dev.footfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.CpuMode;
import dev.footfall.internal.perfdata.DeclaredEvent;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfDataWriter;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.SampleValues;
import dev.footfall.profiles.ProfileReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** perf opens an event once for each kind of core, and a result is about all of them. */
class HybridCpuTest {
  @TempDir Path directory;

  /** Event {@code i} gets {@code samples[i]} samples. */
  private Path recording(String file, List<String> names, int... samples) {
    List<DeclaredEvent> events = new ArrayList<>();
    for (String name : names) {
      AttrBuilder attr =
          new AttrBuilder(EventAttr.TYPE_HARDWARE, 0)
              .period(1)
              .samples(SampleField.IDENTIFIER | SampleField.IP | SampleField.TID);
      events.add(new DeclaredEvent(name, attr, List.of(events.size() + 1L)));
    }
    try (PerfDataWriter writer = new PerfDataWriter(directory.resolve(file), events)) {
      SampleValues values = new SampleValues();
      for (int event = 0; event < samples.length; event++) {
        for (int i = 0; i < samples[event]; i++) {
          values.at(CpuMode.USER, 0x1000);
          writer.encoder(events.get(event)).sample(7, 7, values);
        }
      }
    }
    return directory.resolve(file);
  }

  private static long samples(Object... arguments) {
    return Footfall.folded(arguments).values().stream().mapToLong(count -> count).sum();
  }

  @ParameterizedTest
  @CsvSource({
    "cpu_atom/cycles/, cpu_core/cycles/, cycles",
    "cpu_atom/cycles/P, cpu_core/cycles/P, cycles:P",
    "cpu_atom/cycles:Pu/, cpu_core/cycles:Pu/, cycles:Pu",
    "armv8_cortex_a53/cycles/, armv8_cortex_a72/cycles/, cycles"
  })
  void bothKindsOfCoreCount(String small, String big, String merged) {
    Path file = recording("perf.data", List.of(small, big, "cpu_core/instructions/"), 2, 50, 7);

    assertThat(samples(file)).isEqualTo(52);
    assertThat(samples(file, "-e", "cycles")).isEqualTo(52);
    assertThat(samples(file, "-e", small)).isEqualTo(2);
    assertThat(samples(file, "-e", big.split("/", -1)[0] + "/cycles/")).isEqualTo(50);
    assertThat(Footfall.attempt("report", file).err())
        .contains("showing " + merged + "; --event also takes cpu_core/instructions/");
    assertThat(new ProfileReader().read(file).samples()).isEqualTo(52);
  }

  @Test
  void aRunOnOneKindOfCoreDoesNotHideTheOtherKindInTheNext() {
    List<String> names = List.of("cpu_atom/cycles/", "cpu_core/cycles/");

    assertThat(samples(recording("a", names, 3, 0), recording("b", names, 2, 50))).isEqualTo(55);
  }

  @Test
  void eventsThatDifferInTheirModifiersStayApart() {
    assertThat(samples(recording("a", List.of("cycles:u", "cycles:k"), 3, 50))).isEqualTo(3);
  }
}
