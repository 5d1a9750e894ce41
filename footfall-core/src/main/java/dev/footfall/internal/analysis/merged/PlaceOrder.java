package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.ThreadLabel;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The order of places in a file. Only equal places tie. */
final class PlaceOrder {
  private static final Comparator<@Nullable String> TEXTS =
      Comparator.nullsFirst(Comparator.<String>naturalOrder());

  static final Comparator<CodeFile> FILES =
      Comparator.comparing(CodeFile::path)
          .thenComparing((a, b) -> TEXTS.compare(a.buildId(), b.buildId()))
          .thenComparing(CodeFile::kind);

  static final Comparator<ThreadLabel> THREADS =
      Comparator.comparing(ThreadLabel::name)
          .thenComparing(ThreadLabel::command)
          .thenComparing((a, b) -> TEXTS.compare(a.pool(), b.pool()))
          .thenComparing(ThreadLabel::cgroup)
          .thenComparingInt(ThreadLabel::pid)
          .thenComparingInt(ThreadLabel::tid);

  private static final Comparator<SourceFrame> FRAMES =
      Comparator.comparing(SourceFrame::function)
          .thenComparing((a, b) -> TEXTS.compare(a.file(), b.file()))
          .thenComparingInt(SourceFrame::line)
          .thenComparingInt(SourceFrame::startLine)
          .thenComparing(SourceFrame::inlined)
          .thenComparing(SourceFrame::interpreted);

  private PlaceOrder() {}

  static int compare(Place a, Place b) {
    if (a instanceof Place.InBuild first && b instanceof Place.InBuild second) {
      int order = first.build().compareTo(second.build());
      return order != 0 ? order : Long.compareUnsigned(first.offset(), second.offset());
    }
    if (a instanceof Place.Named first && b instanceof Place.Named second) {
      return compare(first.code(), second.code());
    }
    return a instanceof Place.InBuild ? -1 : 1;
  }

  private static int compare(NamedPlace a, NamedPlace b) {
    int order = FILES.compare(a.file(), b.file());
    int levels = Math.min(a.names().size(), b.names().size());
    for (int level = 0; order == 0 && level < levels; level++) {
      order = FRAMES.compare(a.names().reversed().get(level), b.names().reversed().get(level));
    }
    order = order != 0 ? order : Integer.compare(a.names().size(), b.names().size());
    order = order != 0 ? order : Long.compare(a.offset(), b.offset());
    return order != 0 ? order : a.whyUnnamed().compareTo(b.whyUnnamed());
  }
}
