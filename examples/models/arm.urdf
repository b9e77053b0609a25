<?xml version="1.0"?>
<!-- A small arm with a gripper. With every joint at 0 it stands straight up, 0.86 m tall. -->
<robot name="arm">
  <material name="orange"><color rgba="0.95 0.45 0.1 1"/></material>
  <material name="grey"><color rgba="0.3 0.32 0.35 1"/></material>
  <material name="steel"><color rgba="0.8 0.82 0.85 1"/></material>

  <link name="base_link">
    <visual>
      <origin xyz="0 0 0.02"/>
      <geometry><cylinder radius="0.1" length="0.04"/></geometry>
      <material name="grey"/>
    </visual>
  </link>

  <joint name="base" type="continuous">
    <parent link="base_link"/>
    <child link="turret"/>
    <origin xyz="0 0 0.04"/>
    <axis xyz="0 0 1"/>
  </joint>
  <link name="turret">
    <visual>
      <origin xyz="0 0 0.04"/>
      <geometry><cylinder radius="0.06" length="0.08"/></geometry>
      <material name="orange"/>
    </visual>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="turret"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="40" velocity="2"/>
  </joint>
  <link name="upper_arm">
    <visual>
      <origin rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.05" length="0.1"/></geometry>
      <material name="grey"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.15"/>
      <geometry><box size="0.06 0.06 0.3"/></geometry>
      <material name="orange"/>
    </visual>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.4" upper="2.4" effort="30" velocity="2"/>
  </joint>
  <link name="forearm">
    <visual>
      <origin rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.042" length="0.08"/></geometry>
      <material name="grey"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.125"/>
      <geometry><box size="0.045 0.045 0.25"/></geometry>
      <material name="orange"/>
    </visual>
  </link>

  <joint name="wrist" type="revolute">
    <parent link="forearm"/>
    <child link="hand"/>
    <origin xyz="0 0 0.25"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="10" velocity="3"/>
  </joint>
  <link name="hand">
    <visual>
      <geometry><sphere radius="0.038"/></geometry>
      <material name="grey"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.05"/>
      <geometry><box size="0.04 0.11 0.04"/></geometry>
      <material name="orange"/>
    </visual>
  </link>

  <!-- The fingers touch at 0, and each moves outwards by the joint's value. -->
  <joint name="finger" type="prismatic">
    <parent link="hand"/>
    <child link="left_finger"/>
    <origin xyz="0 0 0.07"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="20" velocity="0.1"/>
  </joint>
  <link name="left_finger">
    <visual>
      <origin xyz="0 0.005 0.05"/>
      <geometry><box size="0.02 0.01 0.1"/></geometry>
      <material name="steel"/>
    </visual>
  </link>

  <joint name="other_finger" type="prismatic">
    <parent link="hand"/>
    <child link="right_finger"/>
    <origin xyz="0 0 0.07"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.04" upper="0" effort="20" velocity="0.1"/>
    <mimic joint="finger" multiplier="-1"/>
  </joint>
  <link name="right_finger">
    <visual>
      <origin xyz="0 -0.005 0.05"/>
      <geometry><box size="0.02 0.01 0.1"/></geometry>
      <material name="steel"/>
    </visual>
  </link>

  <!-- The camera has OpenCV's axes: X right, Y down and Z forward. The fingers are at the bottom of its view. -->
  <joint name="camera_mount" type="fixed">
    <parent link="hand"/>
    <child link="camera_link"/>
    <origin xyz="-0.035 0 0.065" rpy="0 0 -1.5707963268"/>
  </joint>
  <link name="camera_link">
    <visual>
      <origin xyz="0 0 -0.016"/>
      <geometry><box size="0.05 0.03 0.03"/></geometry>
      <material name="grey"/>
    </visual>
  </link>
</robot>
