package dev.footfall.internal.capture;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.capture.files.MappedFiles;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.PerfRecord;

/** Has the mapped files identified and kept. */
final class FileObserver implements RecordObserver {
  private final MappedFiles files;

  FileObserver(Diagnostics diagnostics) {
    files = new MappedFiles(diagnostics);
  }

  MappedFiles files() {
    return files;
  }

  @Override
  public void sideband(PerfRecord record) {
    files.accept(record);
  }

  @Override
  public long longestRoundNanos() {
    return files.longestRoundNanos();
  }

  @Override
  public void endRound(ByteSink additions) {
    files.endRound(additions);
  }

  @Override
  public void switchFile(ByteSink ending, ByteSink beginning) {
    files.catchUp(ending);
  }

  @Override
  public void finish(ByteSink additions) {
    files.finish(additions);
  }
}
