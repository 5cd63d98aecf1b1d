<?xml version="1.0" encoding="UTF-8"?>
<!-- The neighbours' poms name other repositories. Everything comes from Maven Central instead. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <mirrors>
    <mirror>
      <id>central</id>
      <mirrorOf>*</mirrorOf>
      <url>https://repo.maven.apache.org/maven2</url>
    </mirror>
  </mirrors>
</settings>
