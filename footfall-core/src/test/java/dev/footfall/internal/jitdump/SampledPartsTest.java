package dev.footfall.internal.jitdump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SampledPartsTest {
  private final ByteSink dump = new ByteSink();
  private final SampledParts parts = new SampledParts();
  private int followed;

  @BeforeEach
  void writeHeader() {
    dump.u32(PerfLayout.MAGIC).u32(1).u32(PerfLayout.HEADER_SIZE).u32(62).u32(0).u32(7);
    dump.u64(1).u64(0);
  }

  @Test
  void aSampleKeepsItsFunctionWhetherTheRecordComesBeforeItOrAfter() {
    load("before", 0x100, 16);
    load("unsampled", 0x200, 16);
    load("newest then", 0x300, 16);
    follow();
    parts.sampled(0x10f, dump.size());
    parts.sampled(0x400, dump.size());
    load("buffered", 0x400, 16);
    load("next to it", 0x410, 16);
    load("newest", 0x500, 16);
    follow();

    assertThat(kept()).containsExactly("newest then", "before", "buffered", "newest");
  }

  @Test
  void aMuchLaterOwnerOfASampledAddressIsNotKept() {
    parts.sampled(0x100, dump.size());
    load("sampled", 0x100, 16);
    load("huge", 0x1000, 5 << 20);
    load("later", 0x100, 16);
    load("newest", 0x200, 16);
    follow();

    assertThat(kept()).containsExactly("sampled", "newest");
  }

  @Test
  void aNewFileHasOnlyWhatItsOwnSamplesHave() {
    load("in both", 0x100, 16);
    load("in the first", 0x200, 16);
    load("newest", 0x300, 16);
    parts.sampled(0x100, dump.size());
    parts.sampled(0x200, dump.size());
    follow();
    assertThat(kept()).containsExactly("in both", "in the first", "newest");

    parts.beginAgain();
    parts.sampled(0x100, dump.size());
    assertThat(kept()).containsExactly("newest", "in both");
  }

  private void load(String name, long address, int size) {
    RecordFrame frame = RecordFrame.begin(dump, PerfLayout.LOAD, dump.size());
    dump.u32(7).u32(7).u64(address).u64(address).u64(size).u64(0).cString(name).zeros(size);
    frame.end();
  }

  private void follow() {
    parts.follow(Arrays.copyOfRange(dump.toArray(), followed, dump.size()));
    followed = dump.size();
  }

  private List<String> kept() {
    byte[] whole = dump.toArray();
    ByteSink thinned = new ByteSink();
    for (LiveParts.Part part : parts.take()) {
      thinned.bytes(whole, (int) part.start(), (int) (part.end() - part.start()));
    }
    Diagnostics diagnostics = new Diagnostics();
    JitDump read = JitDump.read(Bytes.of("jit-7.dump", thinned.toArray()), diagnostics);
    assertThat(diagnostics.texts()).isEmpty();
    return read.records().stream().map(record -> ((JitRecord.Load) record).name()).toList();
  }
}
