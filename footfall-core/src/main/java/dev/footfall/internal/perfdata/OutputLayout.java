package dev.footfall.internal.perfdata;

import dev.footfall.internal.bytes.ByteSink;
import java.io.IOException;
import java.util.SortedMap;

/** What a {@link PerfDataWriter} puts around its records. The calls come in this order. */
sealed interface OutputLayout permits FileLayout, PipeLayout {
  void begin() throws IOException;

  /** Whole records, which readers can use from then on. */
  void append(ByteSink records) throws IOException;

  void finish(SortedMap<Integer, ByteSink> features) throws IOException;
}
