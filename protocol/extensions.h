#pragma once

/* What a client takes for a model in a folder. A file that is named is tried whatever it is called. */
#define MODEL_EXTENSIONS "glb|gltf|obj|ply|stl|off|3mf|fbx|dae|3ds|plg|plx|cob"
