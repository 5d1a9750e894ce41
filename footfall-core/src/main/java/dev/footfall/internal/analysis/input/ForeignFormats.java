package dev.footfall.internal.analysis.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.internal.bytes.Bytes;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Knows formats that footfall does not read, so that a refusal can say what a file is. */
final class ForeignFormats {
  private static final int BYTES_READ = 1 << 12;

  /** Each is a mark that starts a line, and what the file then seems to be. */
  private record Format(String mark, String description) {
    boolean isIn(String text) {
      return Pattern.compile(mark, Pattern.MULTILINE).matcher(text).find();
    }
  }

  /** Its padded counts can pass for addresses. */
  private static final Format DTRACE =
      new Format("^ +\\S+`\\S+$", "DTrace's stacks; stackcollapse.pl folds them");

  /** Their lines can pass for samples or for folded stacks, so they are looked for first. */
  private static final List<Format> MIMICS =
      List.of(
          new Format("# tracer: ", "ftrace's text"),
          new Format("# Overhead  ", "the table of perf report; give it the perf.data"),
          new Format("# Children  ", "the table of perf report; give it the perf.data"),
          new Format("# callgrind format", "a Callgrind profile"),
          new Format("events: ", "a Callgrind profile"),
          new Format("CPU     ID ", DTRACE.description()),
          new Format("Analysis of sampling ", "the output of macOS's sample"),
          new Format("PeriodType: ", "the listing of pprof -raw; give it the profile"),
          new Format("heap profile: ", legacyPprof("heap")),
          new Format("--- heapz ", legacyPprof("heap")),
          new Format("--- contention", legacyPprof("contention")),
          new Format("--- mutex:", legacyPprof("contention")),
          new Format("--- threadz ", legacyPprof("thread")),
          new Format("goroutine profile: ", legacyPprof("goroutine")),
          new Format("threadcreate profile: ", legacyPprof("thread")));

  /** Their marks are regular expressions. */
  private static final List<Format> OTHERS =
      List.of(
          new Format("\\APERFFILE", "a perf.data of Linux 3.1 or earlier, which is not supported"),
          new Format("\\ABZh", "compressed with bzip2; pipe it in from bzcat"),
          new Format("\\A\\x04\\x22\\x4d\\x18", "compressed with lz4; pipe it in from lz4cat"),
          new Format("\\APK\\x03\\x04", "a zip archive; unpack it first"),
          new Format("\\A(?s:.{257})ustar", "a tar archive; unpack it first"),
          new Format("\\A\\x00{4,8}\\x03\\x00{3,15}\\x01", legacyPprof("Java")),
          new Format("\\A\\s*[\\[{](?s:.*)\"(traceEvents|ph)\"", "a trace in Chrome's JSON format"),
          new Format("\\A\\s*\\{(?s:.*)speedscope\\.app/file-format", "a speedscope file"),
          new Format("\\A\\s*\\{(?s:.*)\"selfSize\"", "a V8 heap profile"),
          new Format("\\A\\s*\\{\\s*\"meta\"", "a Firefox profile; give it the recording"),
          new Format("\\A\\s*(\\{\\s*\"|\\[\\s*[{\"])", "JSON of another kind"),
          new Format("\\A\\s*<(?i:!doctype html|html)", "a web page; give it the recording"),
          new Format("\\A\\s*<(\\?xml|svg)", "XML or SVG"),
          new Format("\\A# .*: [\\d,]+ samples? of ", "a report for people; give it the recording"),
          DTRACE,
          new Format("^Full thread dump ", "a Java thread dump"),
          new Format("^(v8-version|shared-library),", "the log of node --prof; use --cpu-prof"),
          new Format("\\A\\S+:\\d+:\\d+\\R +\\d", "a sample profile for LLVM"),
          new Format("\\A((0x)?\\p{XDigit}+ (0x)?\\p{XDigit}+ \\S.*\\R){2}", "a perf map"));

  private ForeignFormats() {}

  static boolean mimicsProfile(Bytes text) {
    String start = startOf(text);
    return mimicked(start) != null || (start.contains("`") && DTRACE.isIn(start));
  }

  /** Such as "seems to be a zip archive". Null if nothing is known of it. */
  static @Nullable String describe(Bytes content) {
    String start = startOf(content);
    Format format = mimicked(start);
    for (int i = 0; format == null && i < OTHERS.size(); i++) {
      if (OTHERS.get(i).isIn(start)) {
        format = OTHERS.get(i);
      }
    }
    return format == null ? null : "seems to be " + format.description();
  }

  private static @Nullable Format mimicked(String start) {
    for (Format format : MIMICS) {
      if (start.startsWith(format.mark()) || start.contains("\n" + format.mark())) {
        return format;
      }
    }
    return null;
  }

  private static String startOf(Bytes content) {
    return new String(content.toArray(0, Math.min(content.size(), BYTES_READ)), ISO_8859_1);
  }

  private static String legacyPprof(String kind) {
    return "a " + kind + " profile in pprof's legacy format; pprof -proto converts it";
  }
}
