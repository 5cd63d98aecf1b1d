/** The Kerberos login of the client. */
@NullMarked
package io.ladle.internal.kerberos;

import org.jspecify.annotations.NullMarked;
