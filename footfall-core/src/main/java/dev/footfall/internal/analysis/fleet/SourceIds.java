package dev.footfall.internal.analysis.fleet;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.Grain;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.pack.Pack;
import dev.footfall.internal.perfdata.PerfData;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Which sources a file holds. A source is known by a checksum of its content, so a copy, its
 * compressed form and its pack are one.
 *
 * @param ids none for a file that only comes with recordings, such as a JIT dump
 * @param precedence of the files that hold a source, the one with the greatest is read
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and there may be millions
public record SourceIds(long[] ids, long precedence) {
  static final long UNKNOWN = -1;

  private static final long PLAIN = 0;
  private static final long SEPARABLE_MERGE = 1;

  /** It can name more than its recording alone. */
  private static final long PACK = 2;

  /** Its sources cannot be left out one by one. The more it has, the sooner it comes. */
  private static final long SUMMED_MERGE = 3;

  private static final Pattern PERF_MAP = Pattern.compile("(?:.*/)?perf-[0-9]+\\.map");
  private static final int BUFFER_SIZE = 1 << 16;

  /** Fails for what cannot be merged. */
  static SourceIds of(Input input, Diagnostics diagnostics) {
    if (input.kind() == InputKind.MERGE) {
      MergeFile.Sources sources = MergeFile.sourcesIn(input.content());
      return new SourceIds(sources.ids().toArray(), precedenceOf(sources));
    } else if (input.kind() == InputKind.JIT_DUMP
        || input.kind() == InputKind.ELF
        || PERF_MAP.matcher(input.name()).matches()) {
      return new SourceIds(new long[0], PLAIN);
    } else if (!input.kind().isRecording() && !input.kind().hasOwnNames()) {
      throw unfit(input);
    }
    List<Bytes> files =
        switch (input.kind()) {
          case PACK -> new Pack(input.content(), diagnostics).recording();
          case RECORDING_DIRECTORY -> PerfData.open(input.path(), diagnostics).files();
          default -> List.of(input.content());
        };
    return new SourceIds(new long[] {of(files)}, input.kind() == InputKind.PACK ? PACK : PLAIN);
  }

  /**
   * The precedence of a file as it is stored, if its first bytes tell, and else {@link #UNKNOWN}.
   */
  static long peekAtPrecedence(Bytes stored) {
    if (MergeFile.hasMagic(stored)) {
      MergeFile.Sources sources = MergeFile.peekAtSources(stored);
      return sources == null ? UNKNOWN : precedenceOf(sources);
    }
    Bytes start = Input.signatureOf(stored);
    if (start.size() < Input.SIGNATURE_SIZE || MergeFile.hasMagic(start)) {
      return UNKNOWN;
    }
    return Pack.hasMagic(start) ? PACK : PLAIN;
  }

  static boolean isOfMerge(long precedence) {
    return precedence == SEPARABLE_MERGE || precedence >= SUMMED_MERGE;
  }

  private static long precedenceOf(MergeFile.Sources merged) {
    return merged.grain() == Grain.SOURCE ? SEPARABLE_MERGE : SUMMED_MERGE + merged.ids().size();
  }

  static FootfallException unfit(Input input) {
    return input.isNot("a recording, a pack, or a profile in a format that footfall reads");
  }

  /** Two checksums of unrelated polynomials act as one of 64 bits, at the speed of memory. */
  static long of(List<Bytes> files) {
    Checksum high = new CRC32C();
    Checksum low = new CRC32();
    for (Bytes file : files) {
      byte[] buffer = new byte[(int) Math.min(BUFFER_SIZE, file.size())];
      for (long offset = 0; offset < file.size(); offset += buffer.length) {
        int length = file.copyUpTo(offset, buffer, 0, buffer.length);
        high.update(buffer, 0, length);
        low.update(buffer, 0, length);
      }
    }
    return high.getValue() << Integer.SIZE | low.getValue();
  }
}
