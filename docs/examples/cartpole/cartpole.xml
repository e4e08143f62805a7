<mujoco model="cartpole">
  <option timestep="0.005"/>
  <default>
    <geom contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <body name="cart" pos="0 0 1">
      <joint name="rail" type="slide" axis="1 0 0" range="-2.4 2.4" damping="0.1"/>
      <geom type="box" size="0.25 0.15 0.1" mass="1"/>
      <body name="pole">
        <joint name="pivot" type="hinge" axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0 0 1" size="0.04" mass="0.1"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="push" joint="rail" ctrlrange="-30 30"/>
  </actuator>
  <sensor>
    <jointpos name="lean" joint="pivot"/>
  </sensor>
</mujoco>
