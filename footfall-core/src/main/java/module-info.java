/** Tells what code was at an address, in a process, at a moment, and builds profiles from that. */
module dev.footfall {
  requires com.carrotsearch.hppc;
  requires com.github.icedland.iced.x86;
  requires com.github.luben.zstd_jni;
  requires static transitive org.jspecify;
  requires org.tukaani.xz;
  requires tools.jackson.core;

  exports dev.footfall;
  exports dev.footfall.profiles;
  exports dev.footfall.trace;
  exports dev.footfall.agent;
  exports dev.footfall.pgo;
  exports dev.footfall.inspect;
  exports dev.footfall.probes;
}
