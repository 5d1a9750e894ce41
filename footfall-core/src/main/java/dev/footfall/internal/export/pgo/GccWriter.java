package dev.footfall.internal.export.pgo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.branches.FunctionCounts;
import dev.footfall.internal.model.branches.FunctionCounts.Site;
import dev.footfall.internal.model.branches.SourceProfile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Writes version 2 of GCC's AutoFDO file. */
public final class GccWriter {
  private static final int MAGIC = 0x67636461; // "gcda"
  private static final int VERSION = 2;
  private static final long NAMES = 0xaa000000L;
  private static final long FUNCTIONS = 0xac000000L;
  private static final long MODULES = 0xae000000L;
  private static final int INDIRECT_CALL_HISTOGRAM = 7;
  private static final int LINE_SHIFT = 16;

  private final NameTable names;
  private final ByteSink functions = new ByteSink();

  private GccWriter(SourceProfile profile) {
    // GCC takes name 0 to mean none.
    names = new NameTable(profile, false, "");
  }

  public static void write(SourceProfile profile, OutputStream out) throws IOException {
    GccWriter writer = new GccWriter(profile);
    ByteSink table = new ByteSink().u32(writer.names.names().size());
    for (String name : writer.names.names()) {
      table.u32(name.getBytes(UTF_8).length + 1L).cString(name);
    }
    writer.functions.u32(profile.functions().size());
    for (FunctionCounts function : profile.functions()) {
      writer.functions.u64(function.entries());
      writer.body(function);
    }
    ByteSink file = new ByteSink().u32(MAGIC).u32(VERSION).u32(0);
    file.u32(NAMES).u32(table.size()).bytes(table);
    file.u32(FUNCTIONS).u32(writer.functions.size()).bytes(writer.functions);
    file.u32(MODULES).u32(Integer.BYTES).u32(0).writeTo(out);
  }

  private void body(FunctionCounts function) {
    functions.u32(names.numberOf(function.name()));
    functions.u32(function.countedSites()).u32(function.inlinedCalls());
    for (Site site : function.sites()) {
      if (site.hasCount()) {
        position(site).u32(site.targets().size()).u64(site.count());
        for (Map.Entry<String, Long> target : site.targets()) {
          functions.u32(INDIRECT_CALL_HISTOGRAM);
          functions.u64(names.numberOf(target.getKey())).u64(target.getValue());
        }
      }
    }
    for (Site site : function.sites()) {
      for (FunctionCounts callee : site.inlined()) {
        position(site);
        body(callee);
      }
    }
  }

  private ByteSink position(Site site) {
    return functions.u32((long) site.line() << LINE_SHIFT | site.discriminator());
  }
}
