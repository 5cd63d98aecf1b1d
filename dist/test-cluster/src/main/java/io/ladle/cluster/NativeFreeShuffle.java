package io.ladle.cluster;

import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.NotFoundException;
import javassist.expr.ExprEditor;
import javassist.expr.MethodCall;
import org.apache.hadoop.io.Text;

/**
 * With Kerberos, a node manager checks who owns a map's output before it serves it. That takes
 * Hadoop's native library, which is in no jar, and here one account owns every file. So this JVM
 * leaves the check out. The shuffle still checks each request against the job's secret.
 */
final class NativeFreeShuffle {
  private NativeFreeShuffle() {}

  static void install() throws NotFoundException, CannotCompileException {
    CtClass files = ClassPool.getDefault().get("org.apache.hadoop.io.SecureIOUtils");
    files.instrument(
        new ExprEditor() {
          @Override
          public void edit(MethodCall call) throws CannotCompileException {
            if (call.getMethodName().equals("isSecurityEnabled")) {
              call.replace("$_ = false;");
            }
          }
        });
    files.toClass(Text.class);
  }
}
