package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.analysis.jit.JitFile;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.parallel.Parallel;
import dev.footfall.internal.perfdata.Chunk;
import dev.footfall.internal.perfdata.Damage;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A perf.data with the history of its processes, so that any sample can be resolved on its own.
 *
 * @param jitFiles the dumps and perf maps whose code is in the image
 */
public record Recording(
    PerfData data,
    CodeImage image,
    ThreadNames threadNames,
    List<JitFile> jitFiles,
    Unwinding unwinding,
    Diagnostics diagnostics) {
  /** The first and last sample's time, in nanoseconds. Both are 0 if no sample has a time. */
  public record Times(long first, long last) {}

  public String name() {
    return data.name();
  }

  public ThreadLabel threadOf(Sample sample) {
    return new ThreadLabel(
        sample.pid(), sample.tid(), threadNames.at(sample.tid(), data.momentOf(sample)));
  }

  /**
   * Hands every sample to one of up to {@code threads} consumers, and returns those. Each sees its
   * samples in file order. Malformed samples are skipped and reported.
   */
  public <C extends Consumer<Sample>> List<C> forEachSample(int threads, Supplier<C> newConsumer) {
    List<Chunk> chunks = data.chunks();
    Damage damage = new Damage();
    try (Stage stage = diagnostics.begin("reading the samples of " + name(), chunks.size())) {
      List<C> consumers =
          Parallel.accumulate(
              threads,
              chunks.size(),
              newConsumer,
              (consumer, chunk) -> {
                Sample sample = data.newSample();
                data.forEachSample(
                    chunks.get(chunk), damage, record -> consumer.accept(sample.read(record)));
                stage.advance(1);
              });
      damage.report(diagnostics);
      return consumers;
    }
  }

  public Times times() {
    return new Times(data.census().firstTime(), data.census().lastTime());
  }
}
