<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that shared-mime-info 2.2 lacks or mistakes. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- At the usual weight, an OBJ that starts with neither a known comment nor mtllib is a TGIF drawing. -->
  <mime-type type="model/obj">
    <glob pattern="*.obj" weight="60"/>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA 3D model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX 3D model</comment>
    <glob pattern="*.fbx"/>
  </mime-type>
  <!-- .plg and .cob name other things too, such as plug-ins and COBOL, which keep them. -->
  <mime-type type="model/x-plg">
    <comment>PLG 3D model</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.plg" weight="40"/>
    <glob pattern="*.plx" weight="40"/>
  </mime-type>
  <mime-type type="model/x-cob">
    <comment>trueSpace 3D model</comment>
    <glob pattern="*.cob"/>
    <magic>
      <match type="string" offset="0" value="Caligari V"/>
    </magic>
  </mime-type>
</mime-info>
